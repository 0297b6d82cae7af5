/* Checks the answer of a render's child, which a hostile picture may have written. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/err.h"
#include "sandbox/render_wire.h"
#include "workers/renderer.h"

/* One of three, as in render/render.h: a failure, a need for more memory, or thumbnails. */
struct render_report {
    struct failure failure;
    int64_t needs_bytes;
    int64_t needs_at_worst_bytes; /* it counts only if it is more */
    struct picture picture;
    struct description description;
    struct thumbnail thumbnails[VARIANT_COUNT]; /* these point into the answer */
    struct redaction redaction;                 /* and so does this */
};

MUST_USE bool render_check(const uint8_t *answer, size_t size, const struct render_request *request,
                           struct render_report *report, struct err *e);
