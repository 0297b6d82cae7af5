#include "reading.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "validity.h"

static const struct render_limits limits = {.max_pixels = 20000, .max_side = 2000, .max_frames = 9};

struct decoding *reading_start(const uint8_t *bytes, size_t size) {
    static int fd = -1;
    static struct failure failure;
    static struct decoding d;
    if (fd < 0) fd = memfd_create("input", MFD_CLOEXEC);
    REQUIRE(pwrite(fd, bytes, size, 0) == (ssize_t)size && ftruncate(fd, (off_t)size) == 0);

    free(d.colour.profile);
    failure = (struct failure){0};
    d = (struct decoding){.limits = &limits, .failure = &failure};
    source_init(&d.source, fd);
    return &d;
}

void require_valid_step(const struct decoding *d, bool ok) {
    REQUIRE(d->source.error == 0);
    REQUIRE(d->failure->class == (ok ? FAILURE_NONE : FAILURE_PERMANENT));
    if (!ok) {
        REQUIRE(d->failure->reason != REASON_NONE && *d->failure->detail);
        require_valid_line(d->failure->detail, sizeof d->failure->detail);
        return;
    }
    REQUIRE(d->frames >= 0 && d->frames <= limits.max_frames);
    REQUIRE(d->duration_ms >= 0 && d->duration_ms <= PLAYING_MAX_MS);
    require_valid_time(d->metadata.taken);
    require_valid_description(&d->metadata.description);
}

void require_size_within_limits(const struct decoding *d) {
    REQUIRE(decoding_pixels(d) > 0 && decoding_pixels(d) <= (uint64_t)limits.max_pixels);
    REQUIRE(LARGER(d->size.width, d->size.height) <= limits.max_side);
}
