/* Looks at the signature folders from time to time, and tells when their files have stopped
 * changing. Every call is made on the loop, none blocks, and no callback runs from inside a call.
 */
#pragma once

#include <uv.h>

#include "base/pool.h"
#include "workers/signature_files.h"

struct signature_watch {
    /* Set by the caller. */
    const char *const *dirs; /* ends with NULL */
    struct pool *disk;
    int64_t look_every_ms; /* may change at any time */
    void (*on_look)(struct signature_watch *);
    void (*on_closed)(struct signature_watch *);

    /* For the caller to read. What the first look finds counts as settled. */
    struct signature_files files;
    bool is_settled;

    /* The watch's own; zero at first. */
    uv_timer_t timer;
    struct task look;
    struct signature_files found;
    uint64_t changed_ms;
    bool has_looked;
    bool is_looking;
    bool wants_look;
    bool is_closing;
};

void signature_watch_open(struct signature_watch *watch, uv_loop_t *loop);

/* Looks at once. The next on_look is for a look that began after this call. */
void signature_watch_look(struct signature_watch *watch);

/* Takes in what someone else has just found in the folders. */
void signature_watch_note(struct signature_watch *watch, const struct signature_files *files);

/* The only callback after it is on_closed. */
void signature_watch_close(struct signature_watch *watch);
