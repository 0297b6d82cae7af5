/* A batch is one bounded round of the reconciler's checks. This header holds what the checks share;
 * reconcile.h runs them. */
#pragma once

#include "app/library.h"

enum reconcile_kind {
    RECONCILE_ROUTINE,     /* on the timer: originals by size, thumbnails by hash if they changed */
    RECONCILE_REQUESTED,   /* by `reconcile`: all thumbnails are hashed */
    RECONCILE_FSCK,        /* every file is hashed, the rows are checked, and nothing is changed */
    RECONCILE_REPAIR,      /* the same, but it repairs what it finds */
    RECONCILE_ACCEPT_LOSS, /* checks only the files, and is not stopped by a mass loss */
};

/* Where a batch starts. Zeroed, it is the beginning of the library. */
struct reconcile_cursor {
    int64_t version_key; /* the last version seen; RECONCILE_END after all of them */
    int64_t shard;       /* the next folder of files; likewise */
    int64_t lost_key;    /* routine batches also go through the versions that are marked as lost */
};
#define RECONCILE_END (-1)

struct finding {
    const char *kind;
    const char *subject; /* a photo's id or a storage key */
    bool is_repaired;
    const char *outcome; /* what was done about it, or what a person must do */
    struct finding *next;
    const char *upload_id; /* if it is about one version of the photo */
};

#define CHECKS_MAX 8

struct batch {
    enum reconcile_kind kind;
    struct library *library;
    struct arena *arena;
    const char **in_use; /* the ids of the uploads that requests are writing to */
    struct reconcile_cursor cursor;

    /* Results. */
    struct reconcile_cursor next;
    struct finding *findings; /* newest first */
    bool has_more_due;        /* a bound was reached, so the next batch should not wait */
    bool waits_for_jobs;      /* more will be due once some queued jobs have run */
    bool is_held; /* the library is paused or its database damaged: nothing was changed */
    int64_t versions_seen;
    int64_t files_seen;
    int64_t rows_pruned;

    bool suspects_mass_loss;
    void *states[CHECKS_MAX];
};

/* A check has up to three steps, which share a zeroed state. `write` acts only on what it has seen
 * to be still true, so a batch is safe to repeat, and to run beside any other work. */
struct check {
    size_t state_size;
    bool (*read)(struct db *, struct batch *, void *state, struct err *);  /* on a reader */
    void (*on_disk)(struct batch *, void *state);                          /* on the disk pool */
    bool (*write)(struct db *, struct batch *, void *state, struct err *); /* on the writer */
};
extern const struct check reconcile_invariants, reconcile_orphans, reconcile_jobs, reconcile_files,
    reconcile_overdue;

bool batch_may_repair(const struct batch *batch);
bool batch_is_in_use(const struct batch *batch, const char *upload_id);

/* Keeps the rest of the batch from changing anything, and adds a finding that says why. */
void batch_hold(struct batch *batch, enum mass_loss cause);

/* Adds a finding. It returns true, so that it can end a chain of steps. */
bool batch_note(struct batch *batch, const char *kind, const char *subject, bool is_repaired,
                const char *outcome);

/* The same for a finding about one version. */
bool batch_note_version(struct batch *batch, const char *kind, const struct version *v,
                        bool is_repaired, const char *outcome);

/* Counts a fault in the metrics. Repaired findings are counted anyway; call this for one that was
 * acted on without being repaired. */
MUST_USE bool batch_count(struct db *db, const char *kind, struct err *e);
