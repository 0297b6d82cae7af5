/* Presents a HEIF file to libheif. The `meta` box comes from a copy in memory that heif_meta.h has
 * rewritten, and the pictures come straight from the source. Anything after them, such as a motion
 * photo's video, is hidden. */
#pragma once

#include <libheif/heif.h>

#include "render/decoder.h"

struct heif_file {
    struct source *source;
    uint64_t position;
    uint64_t end;
    uint64_t data_bytes; /* in `mdat` boxes */
    uint64_t meta_offset;
    size_t meta_size;
    uint8_t *meta;
    uint32_t tiles;                 /* of the primary image */
    struct orientation orientation; /* taken out of `meta`, for the canvas to apply */
};

extern const struct heif_reader heif_file_reader; /* Its user data is a struct heif_file. */

/* Also counts the frames of an image sequence. Close the file even after a failure. */
MUST_USE bool heif_file_open(struct heif_file *f, struct decoding *d);
void heif_file_close(struct heif_file *f);
