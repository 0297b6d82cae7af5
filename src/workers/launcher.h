/* Runs an installed program, such as ffmpeg, on one file in the sandbox. The program gets the file
 * as its standard input, and can open it again as /proc/self/fd/0. It sees no other file but its
 * own libraries, and no network.
 *
 * Each run starts a worker's parent of its own, which ends with it. A child can have no right that
 * its parent lacks, so the long-lived parent could not start programs without keeping the right to
 * read and execute files. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/arena.h"
#include "model/failure.h"

#define PROGRAM_PATH_CAPACITY 256
#define LAUNCH_LOG_MAX_BYTES (16 * KIB)

/* Looks through the absolute folders of PATH. Ask each time, so that installing a program needs no
 * restart. It may be called on any thread. */
bool program_find(const char *name, char path[PROGRAM_PATH_CAPACITY]);

struct launcher {
    uv_loop_t *loop;
    const char *worker; /* the path of sleetgarden-render, whose child becomes the program */
    bool allow_unconfined;
};

struct launch {
    /* Set by the caller. The descriptors stay the caller's, and open until `done`. */
    int input;
    size_t output_max_bytes; /* collects standard output in `output`; with 0 it goes to output_fd */
    int output_fd;
    int64_t output_file_max_bytes; /* a program that writes more is killed; 0 for no limit */
    bool may_seek_output; /* where there is Landlock, it may open output_fd as /proc/self/fd/1 */
    bool is_background;   /* it runs at the lowest priority */
    bool reads_data;      /* it may read fonts, and the data files of Poppler and Tesseract */
    int64_t memory_bytes;
    int64_t timeout_ms;
    struct arena *arena; /* receives the log and the output */
    void (*done)(struct launch *);

    /* Set before `done`. A hostile file may have chosen all that the program wrote. */
    struct failure failure; /* a crash, a timeout or a cancellation; an exit status is no failure */
    int exit_status;
    const char *log;    /* its standard error, as text that ends with a NUL */
    const char *output; /* also ends with a NUL, which output_size does not count */
    size_t output_size;
    int64_t cpu_us;

    struct launch_run *run; /* private; NULL unless it is running */
};

/* `command` starts with a path from program_find, ends with NULL, and is copied. Make these calls
 * on the loop. `done` is never called from inside them. */
void launch_start(const struct launcher *launcher, struct launch *launch,
                  const char *const *command);

/* Copies the start of the last line of a program's log, as printable ASCII. */
void launch_copy_last_message(const struct launch *launch, char *message, size_t capacity);

/* If it is running, it ends as FAILURE_ENVIRONMENT. */
void launch_cancel(struct launch *launch);
