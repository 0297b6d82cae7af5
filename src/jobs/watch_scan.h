/* One scan of the watched folder. Private to watcher.c, which runs it on a thread that may block.
 * watch_scan.c walks the tree, and watch_copy.c copies one file. A scan changes nothing in the
 * folder, and follows no symbolic link in it. */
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

    /* The rest describes the scan that is under way, or the last one. */
    struct arena arena;
    struct cause cause;
    struct user owner;
    struct stat data_folder;
    json_t *problems;
    json_t *passed_over; /* files left out for a reason that needs nobody's attention */
    int64_t left_out_count;
    int64_t waiting_count; /* files to try again, even if no inotify event comes */
    int64_t taken_count;
    int64_t slice_began_ms; /* when the scan came to this owner's folder */
    int64_t slice_began_count;
    bool has_more; /* an owner's time slice ended before all their files were taken */
};

MUST_USE bool watch_scan_run(struct watch_scan *s, struct err *e);

/* A list of the names that a folder had and has no longer. A new file may be one of them,
 * renamed. */
struct vanished {
    struct path_entry entry;
    struct vanished *next;
};

struct watched_file {
    int folder_fd;
    struct path_entry known;   /* what is remembered under its path, if anything */
    const char *fingerprint;   /* as it was listed */
    struct vanished *vanished; /* from the same folder */
};

/* Takes the file in and updates file->known, or fails with the reason. ERR_BUSY, ERR_PAUSED,
 * ERR_QUOTA and ERR_FULL are transient. */
MUST_USE bool watch_scan_take(struct watch_scan *s, struct watched_file *file, struct err *e);

/* Each runs a function on a database thread, with the scan's arena, and blocks until it is done. */
typedef bool watch_scan_step_fn(struct db *db, void *context, struct err *e);
MUST_USE bool watch_scan_read(struct watch_scan *s, watch_scan_step_fn *run, void *context,
                              struct err *e);
MUST_USE bool watch_scan_write(struct watch_scan *s, watch_scan_step_fn *run, void *context,
                               struct err *e);
