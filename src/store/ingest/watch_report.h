/* What the last sweep of the watched folder left out, and why. */
#pragma once

#include "store/db/db.h"

/* `left_out` holds some of the `count`. A report like the last one writes nothing. */
MUST_USE bool watch_report_save(struct db *db, const json_t *left_out, int64_t count,
                                struct err *e);

/* {leftOut, leftOutCount}; ERR_NOT_FOUND before the first sweep has ended. */
MUST_USE bool watch_report_to_json(struct db *db, json_t **json, struct err *e);
