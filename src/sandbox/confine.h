/* Confines a worker in two steps: the parent once it has loaded what it needs, and each child
 * further, before it reads a byte. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/err.h"
#include "sandbox/filter.h"
#include "sandbox/landlock.h"
#include "sandbox/message.h"

struct confinement {
    bool has_seccomp;
    int landlock_version;
    bool runs_commands; /* set before confine_parent */
    struct filter child_filter;
    struct landlock_view view;
    struct landlock_view command_view;
    int64_t parent_bytes; /* of address space */
};

/* The first thing that a parent does: no stray descriptors, no core dumps, a low priority, death
 * with the server. It also learns what the kernel offers. */
MUST_USE bool confine_begin(struct confinement *c, struct err *e);

/* With a scratch folder (else -1), the worker may use the files in it and read the system's
 * libraries. Without one it has no file system at all. A child can never have more than its
 * parent, so a parent that runs commands keeps the right to read and execute files. */
MUST_USE bool confine_parent(struct confinement *c, int scratch, struct err *e);

/* Closes all descriptors but the job's, which it may renumber. The job's folder becomes the
 * working directory, and all that is left of the scratch folder. The address space may grow by
 * memory_bytes. */
MUST_USE bool confine_child(struct confinement *c, struct job_fds *job, int64_t memory_bytes);

/* Instead of confine_child, for a child that will execute `program`. It can read that file, the
 * system's libraries and the input. The input, the extra descriptor and the answer become its
 * standard input, output and error. It may write to memory_bytes of memory. */
MUST_USE bool confine_command(struct confinement *c, struct job_fds *job, const char *program,
                              int64_t memory_bytes);
