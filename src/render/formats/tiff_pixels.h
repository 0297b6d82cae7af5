/* Reads a TIFF's pixels in bands as wide as the picture. A band is as high as a block, the unit
 * that libtiff delivers: a tile, a strip of one plane, or a single row if the strips hold whole
 * pixels. */
#pragma once

#include "render/formats/tiff_reader.h"

/* The decoding's state. tiff.c fills in all but the three buffers, and frees those. */
struct tiff_state {
    struct tiff_reader reader;
    uint16_t photometric;
    uint16_t compression;
    uint16_t bits;
    uint16_t samples;
    uint16_t planes;
    uint16_t *palette[3];
    size_t colours;  /* the samples of a pixel that hold its colour; 0 if libtiff must convert it */
    size_t channels; /* those, and alpha */
    bool has_associated_alpha;
    bool is_by_row;

    bool is_float;
    double white;    /* the floating-point value that is shown as white */
    double greatest; /* of the finite values that have been read */

    struct dimensions block_size;
    uint64_t block_row_bytes;
    uint8_t *block; /* as libtiff gives it */
    uint16_t *band; /* `channels` samples for each pixel; wider ones are cut to 16 bits */
    uint8_t *row;
};

/* How many samples a block has for each pixel. */
size_t tiff_samples_in_block(const struct tiff_state *s);

uint64_t tiff_pixels_memory_bytes(const struct decoding *d);
MUST_USE bool tiff_read_pixels(struct decoding *d, struct canvas *canvas);
