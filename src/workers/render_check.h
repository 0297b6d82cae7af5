/* Checks the answer of a render's child, which a hostile picture may have written. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/err.h"
#include "model/render_wire.h"
#include "workers/renderer.h"

/* A checked answer. It holds a failure, or a need for more memory, or thumbnails; see
 * render/render.h. */
struct render_report {
    struct failure failure;
    int64_t needs_bytes;
    int64_t needs_at_worst_bytes; /* ignored unless it is above needs_bytes */
    struct program_step program_step;
    struct picture picture;
    struct description description;
    struct likeness likeness;
    struct thumbnail thumbnails[VARIANT_COUNT]; /* these point into the answer */
    struct redaction redaction;                 /* and so does this */
    struct sheet sheet;                         /* and this */
};

MUST_USE bool render_check(const uint8_t *answer, size_t size, const struct render_request *request,
                           struct render_report *report, struct err *e);
