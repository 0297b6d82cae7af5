/* Confines a worker with resource limits, Landlock and seccomp, in two steps. The parent is
 * confined once it has loaded what it needs. Each child is confined further before it reads a byte
 * of its file. */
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
    bool opens_output;  /* likewise; it has no effect without Landlock */
    bool reads_data;    /* likewise: see WORKER_OPTION_READ_DATA */
    struct filter child_filter;
    struct landlock_view view;
    struct landlock_view command_view;
    int64_t parent_bytes; /* the address space that the parent uses */
};

/* A parent calls this first. It closes inherited descriptors, leaves the terminal, forbids core
 * dumps, lowers the priority, and has the process killed when the server dies. It also finds out
 * whether the kernel has seccomp and Landlock. */
MUST_USE bool confine_begin(struct confinement *c, struct err *e);

/* Confines the parent. If `scratch` is an open folder, the worker may use the files in it and read
 * the system's libraries. If it is -1, the worker has no file system at all. A child can never have
 * more rights than its parent, so a parent that runs commands keeps the right to read and execute
 * files. */
MUST_USE bool confine_parent(struct confinement *c, int scratch, struct err *e);

/* Confines a child, and closes all descriptors but the job's, which it may renumber. The job's
 * folder becomes the working directory, and the only part of the scratch folder that the child can
 * use. The address space may grow by memory_bytes. */
MUST_USE bool confine_child(struct confinement *c, struct job_fds *job, int64_t memory_bytes);

/* Instead of confine_child, for a child that will execute a command. It can read that program, the
 * system's libraries and the input. The input, the extra descriptor and the answer become its
 * standard input, output and error. With opens_output, it can also write its output by name. */
MUST_USE bool confine_command(struct confinement *c, struct job_fds *job,
                              const struct command_request *request);
