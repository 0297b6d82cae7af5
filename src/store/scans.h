/* The scanner's verdicts. A version's latest one decides whether anything may read its bytes. */
#pragma once

#include "model/version.h"
#include "store/db.h"

/* `malware_name` is NULL for a clean file. */
MUST_USE bool scans_insert(struct db *db, struct version *v, const char *malware_name,
                           const char *signatures, struct err *e);
