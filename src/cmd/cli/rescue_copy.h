/* A temporary data folder that stands for one that cannot be written, so that `backup` and `export`
 * still work. It has a copy of the database and of its write-ahead log, which SQLite may recover
 * and upgrade there, and links to the real folders of files. */
#pragma once

#include "cmd/cli/data_folder.h"
#include "model/settings/settings.h"

struct rescue_copy {
    struct arena arena;
    struct data_folder folder;
    struct settings settings; /* the caller's, with the temporary folder as `data` */
    int lock_fd;              /* tells other commands that the folder is in use */
    int pin_fds[2];
};

/* The caller holds LOCK_WRITER of `source`, so the database stands still. Until the copy is
 * discarded, no server removes a file of the library, not even one that runs on the copy. NULL on
 * failure. */
struct rescue_copy *rescue_copy_make(const struct data_folder *source,
                                     const struct settings *settings, struct err *e);
void rescue_copy_discard(struct rescue_copy *copy); /* It may be NULL. */
