/* One bounded pass over the library, for the reconciler and for fsck. Like a request it has three
 * steps: read (a reader), check (the disk pool), and write (the writer), which acts on nothing
 * that it has not seen to be still true. So a pass is safe to repeat, and beside any other work.
 *
 * Each part has a file: expire.c moves on what is overdue; check_files.c holds a slice of the rows
 * against their files; check_orphans.c a slice of the files against their rows; check_jobs.c finds
 * photos that lack their job; and check_invariants.c holds the rows against each other. */
#pragma once

#include "app/library.h"

enum pass_kind {
    PASS_ROUTINE, /* on the timer: originals by their size, thumbnails also if they were touched */
    PASS_RECONCILE,   /* asked for: thumbnails are rehashed */
    PASS_FSCK,        /* everything is rehashed, the rows are checked, and nothing is changed */
    PASS_REPAIR,      /* the same, but it mends */
    PASS_ACCEPT_LOSS, /* like PASS_RECONCILE without the upkeep, but a mass loss does not stop it */
};

/* Where the slices start. Zeroed, at the beginning. */
struct pass_cursor {
    int64_t version_key; /* PASS_END once all are seen */
    int64_t shard;       /* PASS_END likewise */
    int64_t lost_key;    /* routine passes also go round the versions that are marked as lost */
};
#define PASS_END (-1)

struct finding {
    const char *kind;
    const char *subject; /* a photo's id or a storage key */
    bool is_mended;
    const char *outcome; /* what was done about it, or what a person must do */
    struct finding *next;
};

struct pass {
    enum pass_kind kind;
    struct library *library;
    struct arena *arena;
    const char **in_use; /* the uploads that requests are writing to */
    struct pass_cursor cursor;

    /* Out. */
    struct pass_cursor next;
    struct finding *findings; /* newest first */
    bool has_more_due;        /* a bound was reached, so the next pass should not wait */
    bool is_held; /* the library is paused or its database damaged, so nothing was changed */
    bool is_rerendering;
    int64_t versions_seen;
    int64_t files_seen;
    int64_t rows_pruned;

    bool suspects_mass_loss;
    struct upkeep *upkeep;
    struct survey *survey;
    struct strays *strays;
    struct row_checks *row_checks;
};

/* On the loop. */
struct pass *pass_new(struct library *library, struct arena *arena, enum pass_kind kind);

MUST_USE bool pass_read(struct db *db, struct pass *pass, struct err *e);
void pass_check(struct pass *pass); /* What cannot be read is a finding, and stops nothing else. */
MUST_USE bool pass_write(struct db *db, struct pass *pass, struct err *e);

/* The parts. */
bool pass_may_mend(const struct pass *pass);
/* Stops the rest of the pass from changing anything, and says why. */
void pass_hold(struct pass *pass, enum mass_loss cause);
bool pass_is_in_use(const struct pass *pass, const char *upload_id);
/* Returns true, to end a chain. */
bool pass_note(struct pass *pass, const char *kind, const char *subject, bool is_mended,
               const char *outcome);
/* For the metrics, once for each fault that is acted on. Mended ones count by themselves. */
MUST_USE bool pass_count(struct db *db, const char *kind, struct err *e);

MUST_USE bool upkeep_read(struct db *db, struct pass *pass, struct err *e);
void upkeep_check(struct pass *pass);
MUST_USE bool upkeep_write(struct db *db, struct pass *pass, struct err *e);

MUST_USE bool survey_read(struct db *db, struct pass *pass, struct err *e);
void survey_check(struct pass *pass);
MUST_USE bool survey_write(struct db *db, struct pass *pass, struct err *e);

MUST_USE bool strays_read(struct db *db, struct pass *pass, struct err *e);
void strays_check(struct pass *pass);
MUST_USE bool strays_write(struct db *db, struct pass *pass, struct err *e);

MUST_USE bool jobless_write(struct db *db, struct pass *pass, struct err *e);

MUST_USE bool row_checks_read(struct db *db, struct pass *pass, struct err *e);
MUST_USE bool row_checks_write(struct db *db, struct pass *pass, struct err *e);
