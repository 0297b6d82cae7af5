#include "app/pipeline/transition.h"

#include "base/id.h"
#include "store/photos/history.h"
#include "store/photos/versions.h"
#include "store/queue/changes.h"
#include "store/queue/outbox.h"

json_t *event_payload(struct db *db, const struct version *v, enum status previous) {
    const struct cause *cause = db_cause(db);
    /* clang-format off */
    return json_pack("{ss ss sI ss? sI ss? ss ss ss ss ss? ss*}",
                     "photoId", v->photo.id,
                     "uploadId", v->upload_id,
                     "version", (json_int_t)v->number,
                     "sha256", v->sha256,
                     "sizeBytes", (json_int_t)v->size_bytes,
                     "storageKey", v->storage_key,
                     "previousStatus", status_names[previous],
                     "nextStatus", status_names[v->status],
                     "actorType", cause->actor_type,
                     "actorId", cause->actor_id,
                     "reason", reason_names[v->reason],
                     "guest", v->number == 1 ? v->photo.guest.name : NULL);
    /* clang-format on */
}

/* A move that has no event of its own is a change, unless no list shows its upload yet. */
static bool note_change(struct db *db, const struct version *v, enum move move, struct err *e) {
    bool is_first_upload = v->number == 1;
    bool uses_budget = move == MOVE_COMMIT || status_is_final(v->status);
    if (version_is_from_guest(v) && uses_budget &&
        !changes_note_link_of_guest(db, v->photo.guest.key, e))
        return false;
    bool is_unlisted = status_is_open(v->status) || (is_first_upload && status_is_final(v->status));
    if (move_rules[move].event != EVENT_NONE || is_unlisted)
        return changes_note_shown(db, v->photo.key, e);
    return changes_note_photo(db, v->photo.key, e);
}

bool transition(struct db *db, struct version *v, enum move move, enum reason reason,
                const char *note, struct err *e) {
    const struct move_rule *rule = &move_rules[move];
    enum status previous = v->status;
    if (!status_allows(previous, move)) {
        return fail(e, ERR_CONFLICT, "This upload is %s, so it cannot be %s.",
                    status_names[previous], rule->verb);
    }

    v->status = rule->to;
    v->reason = reason;
    v->detail = reason != REASON_NONE ? note : NULL;
    if (status_is_final(v->status)) v->storage_key = NULL;
    if (reason != REASON_NONE)
        note = arena_printf(db_arena(db), "%s: %s", reason_names[reason], note);

    if (rule->event != EVENT_NONE) v->last_event_id = id_new(db_arena(db));

    /* Albums are told before the save, in case they stop showing the photo, and again after it, in
     * case they begin to. */
    return changes_note_shown(db, v->photo.key, e) && versions_save(db, v, previous, e) &&
           history_add(db, v->key, rule->verb, note, e) && note_change(db, v, move, e) &&
           (rule->event == EVENT_NONE || outbox_append_as(db, v->last_event_id, rule->event, v,
                                                          event_payload(db, v, previous), e));
}
