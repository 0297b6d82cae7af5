/* A HEIF file as libheif is shown it: its `meta` box from a mended copy in memory, the pictures
 * straight from the source, and nothing of what follows them, such as a motion photo's video. */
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
    struct orientation orientation; /* what libheif leaves undone */
};

extern const struct heif_reader heif_file_reader; /* Its user data is a struct heif_file. */

/* Also counts the frames of an image sequence. Close the file even after a failure. */
MUST_USE bool heif_file_open(struct heif_file *f, struct decoding *d);
void heif_file_close(struct heif_file *f);
