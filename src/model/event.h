/* The types of events, and the record of who caused a change. */
#pragma once

#include <stdbool.h>

enum event_type {
    EVENT_NONE,
    EVENT_PHOTO_COMMITTED,
    EVENT_PHOTO_SCANNED,
    EVENT_PHOTO_READY,
    EVENT_PHOTO_REJECTED,
    EVENT_PHOTO_FAILED,
    EVENT_PHOTO_SUPERSEDED,
    EVENT_PHOTO_EXPIRED,
    EVENT_PHOTO_DELETED,
    EVENT_PHOTO_BLOCKED,
    EVENT_ISSUE_CREATED,
    EVENT_DEAD_LETTER_ADDED,
    EVENT_GUEST_UPLOADED,
    EVENT_PHOTO_RESTORED,

    /* These come from store/queue/changes.h. Their names end in "Changed", and a webhook gets them
     * only if it names them. */
    EVENT_PHOTO_CHANGED,
    EVENT_ALBUM_CHANGED,
    EVENT_LINK_CHANGED,
    EVENT_ISSUE_CHANGED,
    EVENT_ACCOUNT_CHANGED,
    EVENT_CREDENTIALS_CHANGED,
    EVENT_PAUSE_CHANGED,
    EVENT_DEAD_LETTERS_CHANGED,
    EVENT_AUDIT_CHANGED,

    /* These two are internal: they never reach a webhook, the Redis stream or GET /events. */
    EVENT_OBJECT_CREATED,
    EVENT_FIRST_INTERNAL = EVENT_OBJECT_CREATED,
    EVENT_STAGE_REQUESTED, /* stored under the stage's own name for it, such as "ScanRequested" */
    EVENT_TYPE_COUNT,
};
/* NULL for EVENT_NONE and EVENT_STAGE_REQUESTED. */
extern const char *const event_type_names[EVENT_TYPE_COUNT];

enum event_type event_type_of(const char *name); /* EVENT_NONE for NULL or an unknown name. */

static inline bool event_is_public(enum event_type type) {
    return type < EVENT_FIRST_INTERNAL;
}

/* On whose behalf a change is made. It ends up in events, the history and the audit trail. */
struct cause {
    const char *actor_type; /* user, admin, worker or system */
    const char *actor_id;
    const char *actor_name;
    const char *correlation_id;
    const char *causation_id; /* the request or event that led here */
};
