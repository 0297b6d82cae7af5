/* Reads the APP1, APP2 and APP13 segments of a JPEG: EXIF, XMP, IPTC and the pieces of its ICC
 * profile. Their positions are noted while libjpeg reads the header, and their contents are read
 * afterwards. */
#pragma once

#include "render/decoder.h"

struct jpeg_span {
    uint64_t offset;
    size_t size;
};

/* Begins zeroed. */
struct jpeg_segments {
    struct jpeg_span exif;
    struct jpeg_span xmp;
    struct jpeg_span photoshop;                     /* its resources, among which is IPTC */
    struct jpeg_span profile_pieces[UINT8_MAX + 1]; /* by their own numbers, which count from 1 */
    size_t profile_piece_count;                     /* as the pieces state it */
};

void jpeg_segments_note(struct jpeg_segments *s, struct source *source, struct jpeg_span segment);

/* Fills in the metadata and the colour space. Fails only for lack of memory. */
MUST_USE bool jpeg_segments_read(const struct jpeg_segments *s, struct decoding *d);
