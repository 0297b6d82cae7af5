/* Why work on a photo failed: the reason that its owner sees, and the class that decides what the
 * runner does next. */
#pragma once

#include <stdbool.h>

#define RUNBOOK(section) "docs/runbooks.md#" section

enum reason {
    REASON_NONE,
    REASON_MALWARE,
    REASON_UNSCANNABLE,
    REASON_CHECKSUM_MISMATCH,
    REASON_UNSUPPORTED_FORMAT,
    REASON_CORRUPT,
    REASON_TRUNCATED,
    REASON_TOO_LARGE,
    REASON_OUT_OF_MEMORY,
    REASON_TIMEOUT,
    REASON_WORKER_CRASHED,
    REASON_PAYLOAD_MISSING,
    REASON_COUNT,
};

/* Whether the file itself is why it has no thumbnails, as with a RAW file or a sidecar. Trying
 * again would not help. */
static inline bool reason_is_unrenderable(enum reason reason) {
    return reason == REASON_UNSUPPORTED_FORMAT || reason == REASON_CORRUPT ||
           reason == REASON_TRUNCATED || reason == REASON_TOO_LARGE;
}

enum failure_class {
    FAILURE_NONE,
    FAILURE_TRANSIENT,
    FAILURE_PERMANENT,
    FAILURE_POISON,
    FAILURE_SECURITY_SUSPICIOUS,
    FAILURE_OPERATOR_REQUIRED,
    FAILURE_ENVIRONMENT, /* such as a shutdown or a full disk; it costs no attempt */
    FAILURE_CLASS_COUNT,
};

struct failure {
    enum failure_class class; /* FAILURE_NONE: it worked */
    enum reason reason;
    char detail[200]; /* for the owner and the operator; never a path or a file's name */
};

extern const char *const reason_names[REASON_COUNT]; /* NULL for REASON_NONE */
extern const char *const failure_class_names[FAILURE_CLASS_COUNT];

const char *reason_runbook(enum reason reason); /* The page of the manual for an operator. */
const char *reason_advice(enum reason reason);  /* What it means and what a person can do. */

__attribute__((format(printf, 4, 5))) void failure_set(struct failure *f, enum failure_class class,
                                                       enum reason reason, const char *format, ...);
