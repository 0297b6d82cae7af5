#include "render/decoder.h"

#include <inttypes.h>
#include <stdlib.h>

bool decoding_set_size(struct decoding *d, uint32_t width, uint32_t height) {
    if (width == 0 || height == 0) return decoding_corrupt(d, "its width or height is 0");
    d->size = (struct dimensions){width, height};

    bool too_long = LARGER(width, height) > d->limits->max_side;
    if (!too_long && decoding_pixels(d) <= (uint64_t)d->limits->max_pixels) return true;
    failure_set(d->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                "The picture is %" PRIu32 " x %" PRIu32 " pixels, and %s is %" PRId64 ".", width,
                height, too_long ? "max_side" : "max_pixels",
                too_long ? d->limits->max_side : d->limits->max_pixels);
    return false;
}

bool decoding_check_frames(struct decoding *d, int64_t frames) {
    if (frames <= d->limits->max_frames) return true;
    failure_set(d->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                "The animation has more frames than max_frames, which is %" PRId64 ".",
                d->limits->max_frames);
    return false;
}

uint64_t decoding_pixels(const struct decoding *d) {
    return (uint64_t)d->size.width * d->size.height;
}

struct dimensions decoding_target(const struct decoding *d) {
    if (d->limits->is_preview) return preview_dimensions(d->size);
    if (ocr_wants_sheet(d->limits->ocr)) return ocr_dimensions(d->limits->ocr, d->size);
    return variant_dimensions(VARIANT_L, d->size);
}

void decoding_read_exif(struct decoding *d, uint64_t offset, uint64_t size) {
    size_t count = (size_t)SMALLER(size, EXIF_MAX_BYTES);
    const uint8_t *block = source_peek(&d->source, offset, count);
    if (block) metadata_read_exif(&d->metadata, block, count);
}

void decoding_read_xmp(struct decoding *d, uint64_t offset, uint64_t size) {
    metadata_read_xmp_at(&d->metadata, &d->source, offset, size);
}

void decoding_read_iptc(struct decoding *d, uint64_t offset, uint64_t size) {
    size_t count = (size_t)SMALLER(size, SOURCE_WINDOW_BYTES);
    const uint8_t *block = source_peek(&d->source, offset, count);
    if (block) metadata_read_iptc(&d->metadata, block, count);
}

void decoding_read_exif_item(struct decoding *d, const uint8_t *item, size_t size) {
    if (size <= 4 || big_endian(item, 4) >= size - 4) return;
    size_t start = 4 + (size_t)big_endian(item, 4);
    metadata_read_exif(&d->metadata, item + start, size - start);
}

bool decoding_reserve_profile(struct decoding *d, uint64_t size) {
    if (size == 0 || size > COLOUR_PROFILE_MAX_BYTES) return true;
    d->colour.profile = malloc(size);
    return d->colour.profile || decoding_out_of_memory(d);
}

void decoding_deliver(const struct decoding *d, struct canvas *canvas, const uint8_t *pixels) {
    size_t row_bytes = (size_t)d->size.width * raster_channels(&d->raster);
    for (size_t y = 0; y < d->size.height; y++) canvas_add_pixels(canvas, pixels + y * row_bytes);
}

bool decoding_corrupt(struct decoding *d, const char *why) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_CORRUPT, "The picture is damaged: %s.", why);
    return false;
}

bool decoding_truncated(struct decoding *d) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_TRUNCATED,
                "The file ends after %" PRIu64 " bytes, before the picture does.", d->source.size);
    return false;
}

bool decoding_unsupported(struct decoding *d, const char *what) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT, "This is %s.", what);
    return false;
}

bool decoding_too_large(struct decoding *d, const char *why) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                "The picture is past a limit that no setting raises: %s.", why);
    return false;
}

bool decoding_out_of_memory(struct decoding *d) {
    failure_set(d->failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY,
                "Memory ran out while the thumbnails were being made.");
    return false;
}
