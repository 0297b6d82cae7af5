/* Reporting a problem. */
#pragma once

#include "model/account.h"
#include "store/accounts/issues.h"

/* Fills in the id. An attached photo must be the reporter's. */
MUST_USE bool issue_report(struct db *db, const struct user *reporter, struct issue *issue,
                           struct err *e);
