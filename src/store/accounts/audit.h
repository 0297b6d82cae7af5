/* The audit trail: who did what to what, when, and why. Rows are only ever added. */
#pragma once

#include "store/db/db.h"

/* `reason` may be NULL. The actor is taken from db_cause. The entry keeps the subject's names
 * (store/maintenance/names.h), so call it before the subject is deleted. */
MUST_USE bool audit_add(struct db *db, const char *action, const char *subject, const char *reason,
                        struct err *e);

/* The same without names or an event, for a restored database that has not been migrated yet. */
MUST_USE bool audit_insert(struct db *db, const char *action, const char *subject,
                           const char *reason, struct err *e);

MUST_USE bool audit_list(struct db *db, struct page *page, struct err *e); /* Newest first. */
