#include "render/formats/raw.h"

#include "base/text.h"
#include "render/formats/box.h"
#include "render/formats/tiff_tags.h"

enum {
    UUID_BYTES = 16,
    RAF_PREVIEW_OFFSET_AT = 84,
    JPEG_BYTES_BEFORE_EXIF = 6, /* the start marker, and the marker and length of APP1 */
};

/* The first "uuid" box is Canon's, and its CMT2 is the EXIF directory as a TIFF structure. */
static void read_cr3(struct decoding *d) {
    struct box file = box_of_source(&d->source);
    struct box canon = box_skip(box_find(file, "moov/uuid"), UUID_BYTES);
    struct box exif = box_find(canon, "CMT2");
    decoding_read_exif(d, exif.start, box_bytes(exif));
}

/* A RAF file has its EXIF inside its JPEG preview. */
static void read_raf(struct decoding *d) {
    const uint8_t *field = source_peek(&d->source, RAF_PREVIEW_OFFSET_AT, 4);
    uint64_t start = field ? (uint64_t)big_endian(field, 4) + JPEG_BYTES_BEFORE_EXIF : UINT64_MAX;
    if (start < d->source.size) decoding_read_exif(d, start, d->source.size - start);
}

void raw_read_metadata(struct decoding *d, const char *content_type) {
    if (text_equal(content_type, "image/x-canon-cr3")) {
        read_cr3(d);
    } else if (text_equal(content_type, "image/x-fuji-raf")) {
        read_raf(d);
    } else {
        tiff_read_exif(&d->source, &d->metadata);
    }
}
