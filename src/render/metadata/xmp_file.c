/* Reads an XMP sidecar. It has metadata but no picture, so even an intact one ends as unsupported.
 * Unlike a packet within a picture, a damaged one gives no values at all, and a reason. */
#include "base/text.h"
#include "render/decoder.h"
#include "render/metadata/memory.h"
#include "render/metadata/xmp.h"

#define OTHER_MEMORY_BYTES (8 * MIB) /* for the source's window, the stack and malloc's waste */

static bool fail_with(struct decoding *d, struct xmp_error error) {
    d->metadata = (struct metadata){0};
    if (error.kind == XMP_CUT_SHORT) {
        failure_set(d->failure, FAILURE_PERMANENT, REASON_TRUNCATED,
                    "The XMP sidecar is cut short: it ends in line %lu, before its XML does.",
                    error.line);
    } else if (error.kind == XMP_OUT_OF_MEMORY) {
        failure_set(d->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                    "The XMP sidecar is nested too deeply, or has too many different names.");
    } else {
        failure_set(d->failure, FAILURE_PERMANENT, REASON_CORRUPT,
                    "The XMP sidecar is damaged in line %lu: %s.", error.line, error.cause);
    }
    return false;
}

/* Lightroom keeps masks and denoised data in single values of many megabytes. */
static bool probe(struct decoding *d) {
    if (d->source.size > XMP_MAX_BYTES) {
        failure_set(d->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                    "An XMP sidecar may have at most %s.", text_of_size(XMP_MAX_BYTES).text);
        return false;
    }
    size_t memory_bytes = ALLOWANCE_BYTES + XMP_MEMORY_FACTOR * (size_t)d->source.size;
    int64_t grant_bytes = (int64_t)memory_bytes + OTHER_MEMORY_BYTES;
    if (grant_bytes > d->limits->memory_bytes) {
        d->needs_bytes = grant_bytes;
        return false;
    }
    struct xmp_error error = xmp_read(&d->metadata, &d->source, 0, d->source.size, memory_bytes);

    /* A sidecar's ModifyDate is only the time of the last edit, and must not date its picture. */
    if (d->metadata.lesser_tag != TIME_FILE_CREATED)
        d->metadata.lesser_time = (struct taken_time){0};
    return error.kind == XMP_OK ? decoding_unsupported(d, "an XMP sidecar") : fail_with(d, error);
}

const struct decoder xmp_decoder = {.probe = probe};
