/* One look at all of the watched folder. Private to watcher.c, which runs it on a thread that may
 * block; watch_scan.c walks the tree, and watch_copy.c copies a file. Nothing in the folder is
 * changed, and no link in it is followed. */
#pragma once

#include <sys/stat.h>

#include "app/library.h"
#include "jobs/settle_tracker.h"
#include "model/account.h"
#include "model/path.h"

struct watch_scan {
    struct library *library;
    int inotify_fd; /* or -1 */
    atomic_bool is_stopping;
    struct settle_tracker settle_tracker;

    /* Of the sweep under way, or the last one. */
    struct arena arena;
    struct cause cause;
    struct user owner;
    struct stat data_folder;
    json_t *problems;
    json_t *passed_over; /* what needs nobody's attention */
    int64_t left_out_count;
    int64_t waiting_count; /* files that a later sweep may take, with no hint before it */
    int64_t taken_count;
    int64_t turn_began_ms; /* the owner's */
    int64_t turn_began_count;
    bool has_more; /* an owner's turn has ended before their files */
};

MUST_USE bool watch_scan_run(struct watch_scan *s, struct err *e);

/* The names that a folder had and has no longer; one of them may have been renamed. */
struct vanished {
    struct path_entry entry;
    struct vanished *next;
};

struct watched_file {
    int folder_fd;
    struct path_entry known;   /* what is remembered under its path, if anything */
    const char *fingerprint;   /* as it was listed */
    struct vanished *vanished; /* beside it */
};

/* Brings file->known up to date, or says why the file is not taken. ERR_BUSY, ERR_PAUSED, ERR_QUOTA
 * and ERR_FULL will pass. */
MUST_USE bool watch_scan_take(struct watch_scan *s, struct watched_file *file, struct err *e);

/* Each runs a step in the sweep's arena, and returns when that is done. */
typedef bool watch_scan_step_fn(struct db *db, void *context, struct err *e);
MUST_USE bool watch_scan_read(struct watch_scan *s, watch_scan_step_fn *run, void *context,
                              struct err *e);
MUST_USE bool watch_scan_write(struct watch_scan *s, watch_scan_step_fn *run, void *context,
                               struct err *e);
