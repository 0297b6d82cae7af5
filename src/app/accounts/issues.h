/* The rules for issues, which are the problems that members report to the admins. */
#pragma once

#include "model/account.h"
#include "store/accounts/issues.h"

/* Stores the issue, fills in its id and emits IssueCreated. An attached photo must be the
 * reporter's own. */
MUST_USE bool issue_report(struct db *db, const struct user *reporter, struct issue *issue,
                           struct err *e);

/* Closes or reopens an issue, and audits it if the status has changed. The reporter is told
 * of a closing. */
MUST_USE bool issue_set_status(struct db *db, const char *id, int64_t owner_key, const char *status,
                               struct err *e);

/* Adds an admin's reply, and tells the reporter. */
MUST_USE bool issue_reply(struct db *db, const char *id, const char *text, struct err *e);
