/* The server's side of sleetgarden-scan: starts it, restarts it with backoff when it dies or its
 * engine will not load, replaces it when the signatures change, ends it when it is idle, hands it
 * files and keeps their deadlines. Every call is made on the loop, none blocks, and no callback
 * runs from inside the call that caused it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/pool.h"
#include "model/failure.h"
#include "workers/health.h"

/* Strings and the pool must outlive the scanner. */
struct scanner_config {
    const char *program;
    const char *const *signature_dirs; /* ends with NULL; a missing or empty folder is no fault */
    const char *certs_dir;             /* for libclamav 1.5 and later; NULL for the usual one */
    bool require_official_signatures;  /* if so, and there are none, the scanner stays down */
    bool allow_unconfined;
    int64_t timeout_ms;   /* for each GiB, and at least that */
    int64_t idle_ms;      /* it exits after this long without work; 0 for never */
    int64_t memory_bytes; /* all that the machine has; 0 if that is not known */
    int64_t swap_bytes;
    const char *scratch_dir;          /* an existing folder, for the scans' temp folders */
    struct pool *disk;                /* makes and removes those */
    void (*on_change)(void *context); /* after any change of scanner_health */
    void *context;
};

struct scanner_health {
    struct worker_health worker; /* WORKER_READY: it takes files, whatever its activity */
    enum scanner_activity { SCANNER_LOADING, SCANNER_LOADED, SCANNER_IDLE } activity;
    char update_problem[300]; /* why older signatures than those on disk are in use, or "" */
    bool has_official_signatures;
    int64_t signatures_built_ms; /* wall time of the newest loaded database; 0 if none has a date */
    char signatures[160]; /* what is loaded: "baseline 1 (2 signatures)", with the daily version */
    int64_t signature_bytes; /* about the memory for what is loaded, or is to be; -1 until known */
};

struct scan {
    /* Set by the caller. */
    int fd; /* read-only; stays the caller's, and open until `done` */
    int64_t size_bytes;
    bool needs_newest; /* fail rather than use the signatures from before a broken update */
    void (*done)(struct scan *);

    /* Set before `done`. A file is clean only if there is no failure and it is not infected. */
    struct failure failure;
    bool infected;
    char malware_name[128];
    char signatures[160];
    int64_t cpu_us;
};

struct scanner;
struct scanner *scanner_open(uv_loop_t *loop, const struct scanner_config *config);
const struct scanner_health *scanner_health(const struct scanner *scanner);

/* Call it when an upload begins, so that an idle scanner starts loading its signatures. */
void scanner_wake(struct scanner *scanner);

/* Any number may run at once. It waits while the signatures that are now on disk are loaded. Unless
 * the scanner is ready, it fails as FAILURE_ENVIRONMENT. */
void scanner_scan(struct scanner *scanner, struct scan *scan);
void scanner_cancel(struct scanner *scanner, struct scan *scan); /* Ends as FAILURE_ENVIRONMENT. */

/* Cancels what runs. Once every `done` was called, it frees itself and leaves the loop. */
void scanner_close(struct scanner *scanner);
