/* What the bell shows. The notification consumer writes most of it from events; a notice for
 * someone other than an event's owner is written by the change itself, under a new id. */
#pragma once

#include "store/db/db.h"

#define AUDIENCE_ADMINS "admins"

struct notification {
    const char *event_id;
    const char *audience; /* an account's id, or AUDIENCE_ADMINS */
    const char *kind;
    const char *message;
    const char *photo_id; /* either may be NULL */
    const char *issue_id;
    const char *topic; /* if not NULL, it replaces the earlier notification on that topic */
};

/* An event that has been seen before adds nothing. */
MUST_USE bool notifications_insert(struct db *db, const struct notification *n, bool *is_new,
                                   struct err *e);

struct reader {
    const char *user_id;
    bool is_admin;
};

MUST_USE bool notifications_list(struct db *db, struct reader reader, struct page *page,
                                 struct err *e);
MUST_USE bool notifications_count_unread(struct db *db, struct reader reader, int64_t *count,
                                         struct err *e);

/* Up to the notification of that event, or all for NULL. */
MUST_USE bool notifications_mark_read(struct db *db, struct reader reader, const char *event_id,
                                      struct err *e);

MUST_USE bool notifications_prune(struct db *db, int64_t most, struct err *e); /* After 90 days. */
