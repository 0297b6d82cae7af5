/* The table of the notifications that the page shows. Most are written by jobs/notify.c from
 * events. One for someone other than the event's owner is written directly, with a made-up event
 * id. */
#pragma once

#include "store/db/db.h"

#define AUDIENCE_ADMINS "admins"

struct notification {
    const char *event_id;
    const char *audience; /* an account's id, or AUDIENCE_ADMINS */
    const char *kind;
    const char *message;
    const char *photo_id; /* these three may be NULL */
    const char *issue_id;
    const char *album_id;
    const char *topic; /* if not NULL, it replaces the earlier notification on that topic */
};

/* Sets *is_new to false, and adds nothing, if the event has a notification already. */
MUST_USE bool notifications_insert(struct db *db, const struct notification *n, bool *is_new,
                                   struct err *e);

/* For an upload that has become ready. Deletes its own notification, whose topic is its id, and any
 * that tells of an earlier failure of the photo. */
MUST_USE bool notifications_drop_failures(struct db *db, const char *photo_id,
                                          const char *upload_id, struct err *e);

/* Whose notifications to read. An admin also gets those for AUDIENCE_ADMINS. */
struct reader {
    const char *user_id;
    bool is_admin;
};

MUST_USE bool notifications_list(struct db *db, struct reader reader, struct page *page,
                                 struct err *e);
MUST_USE bool notifications_count_unread(struct db *db, struct reader reader, int64_t *count,
                                         struct err *e);

/* Marks the notifications up to that event's as read, or all of them if `event_id` is NULL. */
MUST_USE bool notifications_mark_read(struct db *db, struct reader reader, const char *event_id,
                                      struct err *e);

/* Deletes up to `most` notifications that are older than 90 days. */
MUST_USE bool notifications_prune(struct db *db, int64_t most, struct err *e);
