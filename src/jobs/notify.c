/* The notification consumer. It knows only what the event says, as an outside one would. */
#include "jobs/job.h"
#include "store/events.h"
#include "store/notifications.h"
#include "store/tallies.h"

static const char *field(struct job *job, json_t *object, const char *name) {
    return arena_text(&job->arena, json_string_value(json_object_get(object, name)));
}

static bool describe_issue(struct job *job, json_t *payload, struct notification *n) {
    const char *title = field(job, payload, "title");
    const char *reporter = field(job, payload, "reporter");
    if (!title || !reporter) return false;
    n->audience = AUDIENCE_ADMINS;
    n->kind = "issue_created";
    n->issue_id = field(job, payload, "issueId");
    n->message = arena_printf(&job->arena, "%s reported a problem: %s", reporter, title);
    return true;
}

static bool describe_upload(struct job *job, json_t *payload, struct notification *n) {
    int reason = text_index(field(job, payload, "reason"), reason_names, REASON_COUNT);
    if (reason < 0 || !n->audience || !n->photo_id) return false;
    bool is_blocked = reason == REASON_MALWARE;
    n->kind = is_blocked ? "upload_blocked" : "upload_failed";
    n->message = arena_printf(&job->arena, "Upload %s. %s", is_blocked ? "blocked" : "failed",
                              reason_advice((enum reason)reason));
    return true;
}

static bool load(struct db *db, struct job *job, struct err *e) {
    struct notification *n = job->state;
    const char *text = NULL;
    if (!events_find_envelope(db, job->row.event_id, &text, e)) return false;

    json_t *envelope = json_loads(text, 0, NULL);
    json_t *payload = json_object_get(envelope, "payload");
    *n = (struct notification){
        .event_id = job->row.event_id,
        .audience = field(job, envelope, "ownerId"),
        .photo_id = field(job, payload, "photoId"),
    };
    bool is_issue = job->row.event_type == EVENT_ISSUE_CREATED;
    if (!(is_issue ? describe_issue : describe_upload)(job, payload, n)) {
        failure_set(&job->failure, FAILURE_POISON, REASON_NONE,
                    "the event lacks what a notification needs");
    }
    json_decref(envelope);
    return true;
}

static bool record(struct db *db, struct job *job, struct err *e) {
    bool is_new = false;
    const char *labels =
        arena_printf(&job->arena, "type=\"%s\"", event_type_names[job->row.event_type]);
    return notifications_insert(db, job->state, &is_new, e) &&
           (is_new || tally(db, "events_duplicate_total", labels, e));
}

const struct consumer notification_consumer = {
    .state_size = sizeof(struct notification),
    .load = load,
    .start = job_finish,
    .record = record,
};
