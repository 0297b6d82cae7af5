#include "model/failure.h"

#include <stdarg.h>
#include <stdio.h>

const char *const reason_names[REASON_COUNT] = {
    [REASON_MALWARE] = "malware",
    [REASON_UNSCANNABLE] = "unscannable",
    [REASON_CHECKSUM_MISMATCH] = "checksum_mismatch",
    [REASON_UNSUPPORTED_FORMAT] = "unsupported_format",
    [REASON_CORRUPT] = "corrupt",
    [REASON_TRUNCATED] = "truncated",
    [REASON_TOO_LARGE] = "too_large",
    [REASON_OUT_OF_MEMORY] = "out_of_memory",
    [REASON_TIMEOUT] = "timeout",
    [REASON_WORKER_CRASHED] = "worker_crashed",
    [REASON_PAYLOAD_MISSING] = "payload_missing",
};

const char *const failure_class_names[FAILURE_CLASS_COUNT] = {
    [FAILURE_TRANSIENT] = "TRANSIENT",
    [FAILURE_PERMANENT] = "PERMANENT",
    [FAILURE_POISON] = "POISON",
    [FAILURE_SECURITY_SUSPICIOUS] = "SECURITY_SUSPICIOUS",
    [FAILURE_OPERATOR_REQUIRED] = "OPERATOR_REQUIRED",
};

const char *reason_runbook(enum reason reason) {
    if (reason == REASON_PAYLOAD_MISSING) return RUNBOOK("missing-payload");
    if (reason == REASON_UNSCANNABLE) return RUNBOOK("stuck-in-quarantine");
    return RUNBOOK("dead-letters");
}

const char *reason_advice(enum reason reason) {
    static const char *const advice[REASON_COUNT] = {
        [REASON_MALWARE] = "The virus scanner found malware in this file. Check the device that "
                           "it came from.",
        [REASON_UNSCANNABLE] = "The virus scanner could not read all of this file, so it stays in "
                               "quarantine. Upload the pictures themselves, not an archive, and "
                               "documents without a password.",
        [REASON_CHECKSUM_MISMATCH] = "The bytes that arrived do not match their checksum. Upload "
                                     "the file again.",
        [REASON_UNSUPPORTED_FORMAT] = "No thumbnail can be made from this kind of file. The "
                                      "original is kept and can be downloaded.",
        [REASON_CORRUPT] = "This file is damaged. The original is kept; upload a good copy if "
                           "you have one.",
        [REASON_TRUNCATED] = "This file ends in the middle of the picture. The original is kept; "
                             "upload a whole copy if you have one.",
        [REASON_TOO_LARGE] = "This picture is past the server's limits. The original is kept; an "
                             "admin can raise the limit, then try again.",
        [REASON_OUT_OF_MEMORY] = "The server ran out of memory on this file. The original is "
                                 "kept; try again.",
        [REASON_TIMEOUT] = "This file took too long to process. The original is kept; try again.",
        [REASON_WORKER_CRASHED] = "Processing stopped unexpectedly. The original is kept; try "
                                  "again.",
        [REASON_PAYLOAD_MISSING] = "The stored original is missing or damaged. Upload the same "
                                   "file again to repair it.",
    };
    return advice[reason];
}

void failure_set(struct failure *f, enum failure_class class, enum reason reason,
                 const char *format, ...) {
    f->class = class;
    f->reason = reason;
    va_list args;
    va_start(args, format);
    vsnprintf(f->detail, sizeof f->detail, format, args);
    va_end(args);
}
