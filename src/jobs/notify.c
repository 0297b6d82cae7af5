/* The consumer that turns events into notifications. It writes each message from the event alone,
 * as a consumer outside the server would have to. */
#include "app/accounts/notifications.h"
#include "jobs/job.h"
#include "store/maintenance/counters.h"
#include "store/queue/events.h"

static const char *field(struct job *job, json_t *object, const char *name) {
    return arena_text(&job->arena, json_string_value(json_object_get(object, name)));
}

/* Each compose function fills in `n`, and returns false if the event lacks a field that it needs.
 */
static bool compose_issue(struct job *job, json_t *payload, struct notification *n) {
    const char *title = field(job, payload, "title");
    const char *reporter = field(job, payload, "reporter");
    if (!title || !reporter) return false;
    n->audience = AUDIENCE_ADMINS;
    n->kind = "issue_created";
    n->issue_id = field(job, payload, "issueId");
    n->message = arena_printf(&job->arena, "%s reported a problem: %s", reporter, title);
    return true;
}

static bool compose_upload(struct job *job, json_t *payload, struct notification *n) {
    int reason = text_index(field(job, payload, "reason"), reason_names, REASON_COUNT);
    if (reason < 0 || !n->audience || !n->photo_id) return false;
    bool is_blocked = reason == REASON_MALWARE;
    const char *news = is_blocked ? "Upload blocked" : "Upload failed";
    if (job->row.event_type == EVENT_PHOTO_BLOCKED) {
        bool is_new = text_equal(field(job, payload, "previousStatus"), "scanning");
        news = is_new ? "Upload blocked, and kept so that an admin can release it"
                      : "A photo that had passed the scan is now blocked";
    }
    n->kind = is_blocked ? "upload_blocked" : "upload_failed";
    n->topic = field(job, payload, "uploadId");
    n->message = arena_printf(&job->arena, "%s. %s", news, reason_advice((enum reason)reason));
    const char *guest = field(job, payload, "guest");
    if (guest) n->message = arena_printf(&job->arena, "%s %s sent it.", n->message, guest);
    return true;
}

/* A link has one notification, its digest. Each event carries the link's totals, so the newest can
 * replace the one before. */
static bool compose_guests(struct job *job, json_t *payload, struct notification *n) {
    struct arena *a = &job->arena;
    const char *guest = field(job, payload, "guest");
    const char *title = field(job, payload, "title");
    long long files = json_integer_value(json_object_get(payload, "totalFiles"));
    long long others = json_integer_value(json_object_get(payload, "totalGuests")) - 1;
    n->topic = field(job, payload, "shareId");
    if (!guest || !n->topic || !n->audience) return false;

    if (others > 0)
        guest = arena_printf(a, "%s and %lld other%s", guest, others, others > 1 ? "s" : "");
    n->kind = "guest_uploads";
    n->photo_id = NULL;
    n->message =
        arena_printf(a, "%s sent %lld file%s through %s.", guest, files, files > 1 ? "s" : "",
                     title ? arena_printf(a, "\u201c%s\u201d", title) : "your link");
    return true;
}

static bool compose(struct job *job, json_t *payload, struct notification *n) {
    enum event_type type = job->row.event_type;
    if (type == EVENT_ISSUE_CREATED) return compose_issue(job, payload, n);
    if (type == EVENT_GUEST_UPLOADED) return compose_guests(job, payload, n);

    /* A guest's upload is counted in the link's digest, and gets no notification if it fails. */
    bool is_in_digest = type != EVENT_PHOTO_BLOCKED && json_object_get(payload, "guest");
    return is_in_digest || compose_upload(job, payload, n);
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
    if (!compose(job, payload, n)) {
        failure_set(&job->failure, FAILURE_POISON, REASON_NONE,
                    "the event lacks what a notification needs");
    }
    json_decref(envelope);
    return true;
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct notification *n = job->state;
    bool is_repeat = false;
    if (!n->kind) return true;
    if (!notification_deliver(db, n, &is_repeat, e)) return false;
    if (!is_repeat) return true;
    const char *labels =
        arena_printf(&job->arena, "type=\"%s\"", event_type_names[job->row.event_type]);
    return counter_increment(db, "events_duplicate_total", labels, e);
}

const struct consumer notifications_consumer = {
    .state_size = sizeof(struct notification),
    .load = load,
    .start = job_finish,
    .record = record,
};
