#include "app/results.h"

#include "app/queue.h"
#include "app/transition.h"
#include "base/text.h"
#include "store/audit.h"
#include "store/files.h"
#include "store/history.h"
#include "store/renditions.h"
#include "store/scans.h"
#include "store/versions.h"

bool result_clean(struct db *db, struct version *v, const char *signatures, const char *storage_key,
                  struct err *e) {
    const char *note = arena_printf(db_arena(db), "clean, by %s", signatures);
    v->storage_key = storage_key;
    return scans_insert(db, v, NULL, signatures, e) &&
           files_add_original(db, v->sha256, v->size_bytes, e) &&
           transition(db, v, MOVE_PASS_SCAN, REASON_NONE, note, e) &&
           queue_request(db, v, EVENT_RENDER_REQUESTED, e);
}

bool result_infected(struct db *db, struct version *v, const char *signatures,
                     const char *malware_name, struct err *e) {
    const char *note = arena_printf(db_arena(db), "%s, by %s", malware_name, signatures);
    return scans_insert(db, v, malware_name, signatures, e) &&
           history_add(db, v->key, "scanned", note, e) &&
           transition(db, v, MOVE_REJECT, REASON_MALWARE, malware_name, e) &&
           audit_add(db, "photo.malware", v->photo.id, note, e);
}

bool result_rendered(struct db *db, struct version *v, const struct picture *picture,
                     int64_t revision, const struct blob renditions[VARIANT_COUNT], struct err *e) {
    const char *note =
        arena_printf(db_arena(db), "%s of %u x %u, transform revision %lld", picture->content_type,
                     picture->upright.width, picture->upright.height, (long long)revision);
    v->picture = *picture;
    v->revision = revision;
    if (!renditions_replace(db, v, renditions, e)) return false;
    if (v->status == STATUS_READY) {
        return versions_save(db, v, v->status, e) && history_add(db, v->key, "rerendered", note, e);
    }
    return transition(db, v, MOVE_RENDER, REASON_NONE, note, e);
}

bool result_identified(struct db *db, struct version *v, const char *content_type, struct err *e) {
    if (!*content_type || *v->picture.content_type) return true;
    TEXT_COPY(v->picture.content_type, content_type);
    return versions_save(db, v, v->status, e);
}
