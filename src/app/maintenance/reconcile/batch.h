/* One bounded pass over the library, for the reconciler and for fsck. Like a request it has three
 * steps: read (a reader), check (the disk pool), and write (the writer), which acts on nothing
 * that it has not seen to be still true. So a pass is safe to repeat, and beside any other work.
 *
 * Each part has a file: expire.c moves on what is overdue; check_files.c holds a slice of the rows
 * against their files; check_orphans.c a slice of the files against their rows; check_jobs.c finds
 * photos that lack their job; and check_invariants.c holds the rows against each other. */
#pragma once

#include "app/library.h"

enum reconcile_kind {
    RECONCILE_ROUTINE,   /* on the timer: originals by their size, thumbnails also if they were
                            touched */
    RECONCILE_REQUESTED, /* asked for: thumbnails are rehashed */
    RECONCILE_FSCK,      /* everything is rehashed, the rows are checked, and nothing is changed */
    RECONCILE_REPAIR,    /* the same, but it mends */
    RECONCILE_ACCEPT_LOSS, /* like RECONCILE_REQUESTED without the upkeep, but a mass loss does not
                              stop it */
};

/* Where the slices start. Zeroed, at the beginning. */
struct reconcile_cursor {
    int64_t version_key; /* RECONCILE_END once all are seen */
    int64_t shard;       /* RECONCILE_END likewise */
    int64_t lost_key;    /* routine passes also go round the versions that are marked as lost */
};
#define RECONCILE_END (-1)

struct finding {
    const char *kind;
    const char *subject; /* a photo's id or a storage key */
    bool is_repaired;
    const char *outcome; /* what was done about it, or what a person must do */
    struct finding *next;
};

struct batch {
    enum reconcile_kind kind;
    struct library *library;
    struct arena *arena;
    const char **in_use; /* the uploads that requests are writing to */
    struct reconcile_cursor cursor;

    /* Out. */
    struct reconcile_cursor next;
    struct finding *findings; /* newest first */
    bool has_more_due;        /* a bound was reached, so the next pass should not wait */
    bool is_held; /* the library is paused or its database damaged, so nothing was changed */
    bool is_rerendering;
    int64_t versions_seen;
    int64_t files_seen;
    int64_t rows_pruned;

    bool suspects_mass_loss;
    struct overdue_uploads *overdue_uploads;
    struct file_check *file_check;
    struct orphan_check *orphan_check;
    struct invariant_check *invariant_check;
};

/* On the loop. */
struct batch *reconcile_batch_new(struct library *library, struct arena *arena,
                                  enum reconcile_kind kind);

MUST_USE bool reconcile_read(struct db *db, struct batch *batch, struct err *e);
void reconcile_check(
    struct batch *batch); /* What cannot be read is a finding, and stops nothing else. */
MUST_USE bool reconcile_write(struct db *db, struct batch *batch, struct err *e);

/* The parts. */
bool reconcile_may_repair(const struct batch *batch);
/* Stops the rest of the pass from changing anything, and says why. */
void reconcile_hold(struct batch *batch, enum mass_loss cause);
bool reconcile_is_in_use(const struct batch *batch, const char *upload_id);
/* Returns true, to end a chain. */
bool reconcile_note(struct batch *batch, const char *kind, const char *subject, bool is_repaired,
                    const char *outcome);
/* For the metrics, once for each fault that is acted on. Mended ones count by themselves. */
MUST_USE bool reconcile_count(struct db *db, const char *kind, struct err *e);

MUST_USE bool expire_read(struct db *db, struct batch *batch, struct err *e);
void expire_on_disk(struct batch *batch);
MUST_USE bool expire_write(struct db *db, struct batch *batch, struct err *e);

MUST_USE bool check_files_read(struct db *db, struct batch *batch, struct err *e);
void check_files_on_disk(struct batch *batch);
MUST_USE bool check_files_write(struct db *db, struct batch *batch, struct err *e);

MUST_USE bool check_orphans_read(struct db *db, struct batch *batch, struct err *e);
void check_orphans_on_disk(struct batch *batch);
MUST_USE bool check_orphans_write(struct db *db, struct batch *batch, struct err *e);

MUST_USE bool check_jobs_write(struct db *db, struct batch *batch, struct err *e);

MUST_USE bool check_invariants_read(struct db *db, struct batch *batch, struct err *e);
MUST_USE bool check_invariants_write(struct db *db, struct batch *batch, struct err *e);
