/* Builds and enforces the seccomp filters, which are allow-lists of system calls. A call that is
 * not listed kills the process with SIGSYS. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

#include "base/err.h"

/* What a filter allows beyond computing and using the descriptors that are already open. */
enum filter_grant {
    FILTER_FILES = 1,   /* files and folders by name, as far as Landlock lets it */
    FILTER_FORKING = 2, /* the work of a fork server */
    FILTER_COMMAND = 4, /* filter_execute, and reading as far as Landlock lets it */
    FILTER_OUTPUT = 8,  /* opening a file to write it; only where Landlock says which */
    FILTER_DATA = 16,   /* for a command: listing folders, as far as Landlock lets it */
};

/* A filter is compiled once, in the parent, so that a child spends nothing on it. */
struct filter {
    unsigned short length;
    struct sock_filter code[512];
};

bool filter_is_supported(void);
MUST_USE bool filter_compile(struct filter *filter, unsigned grants, struct err *e);

/* Applies the filter, irreversibly, to this process and its descendants. Needs no_new_privs. Sets
 * errno on failure. */
MUST_USE bool filter_enforce(struct filter *filter);

/* Executes `command`, which ends with NULL, as `environment` does. Returns only on
 * failure. The new program cannot execute another, which could clear the signal that kills it when
 * its parent dies. */
void filter_execute(const char *const *command, const char *const *environment);
