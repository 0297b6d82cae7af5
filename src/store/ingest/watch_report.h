/* The report on which files the last scan of the watched folder left out, and why. */
#pragma once

#include "store/db/db.h"

/* `left_out` lists some of the `count` files. If the report is unchanged, nothing is written. */
MUST_USE bool watch_report_save(struct db *db, const json_t *left_out, int64_t count,
                                struct err *e);

/* Gives {leftOut, leftOutCount}, or ERR_NOT_FOUND before the first scan has ended. */
MUST_USE bool watch_report_to_json(struct db *db, json_t **json, struct err *e);
