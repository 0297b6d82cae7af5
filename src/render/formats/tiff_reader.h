/* libtiff, wired to a decoding: it reads from the source, prints nothing, and keeps its first
 * complaint for the decoding's failure. */
#pragma once

#include <tiffio.h>

#include "render/decoder.h"

struct tiff_reader {
    TIFF *tiff;
    struct decoding *decoding;
    uint64_t offset;
    bool ran_out;
    bool out_of_memory;
    char message[120];
};

/* Goes to the first page that is not a preview. Close the reader even after a failure. */
MUST_USE bool tiff_reader_open(struct tiff_reader *r, struct decoding *d);
void tiff_reader_close(struct tiff_reader *r);

bool tiff_reader_fail(struct tiff_reader *r); /* After a call to libtiff failed. Returns false. */
