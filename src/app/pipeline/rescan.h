/* Scanning what is stored once more. jobs/rescanner.c does it, a file at a time. */
#pragma once

#include "store/maintenance/rescans.h"
#include "workers/scanner.h"

/* A pass that is under way starts over. */
MUST_USE bool rescan_start(struct db *db, bool is_automatic, struct err *e);

/* What the rescanner is to do next. */
struct rescan_step {
    enum {
        RESCAN_NOTHING,
        RESCAN_YIELD, /* to uploads, or to a pause of their scans */
        RESCAN_NOTE_SIGNATURES,
        RESCAN_SCAN,
        RESCAN_END,
    } action;
    bool has_official; /* in: whether the scanner has the official signatures */
    struct rescan rescan;
    struct version version; /* for RESCAN_SCAN */
};

MUST_USE bool rescan_plan(struct db *db, struct rescan_step *step, struct err *e);

/* On the writer. `scan` counts only for RESCAN_SCAN; if it has failed, no status changes. */
MUST_USE bool rescan_record(struct db *db, const struct rescan_step *step, const struct scan *scan,
                            struct err *e);
