/* The rules of a rescan, which scans every stored file once more. jobs/rescan.c walks the files. */
#pragma once

#include "model/version.h"
#include "store/queue/cursor_tasks.h"
#include "workers/scanner.h"

#define RESCAN_TASK "rescan"

/* A rescan that is under way starts over. */
MUST_USE bool rescan_start(struct db *db, bool is_automatic, struct err *e);

/* Whether a rescan must wait: while uploads are in the pipeline, and while scans are paused. */
MUST_USE bool rescan_must_wait(struct db *db, bool *must_wait, struct err *e);

/* Counts the scan of that version's file, and blocks every version with those bytes if it is
 * infected. A scan that has failed changes no status. */
MUST_USE bool rescan_record(struct db *db, const struct version *scanned, const struct scan *scan,
                            struct task_progress *progress, struct err *e);
