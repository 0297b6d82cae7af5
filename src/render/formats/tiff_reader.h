/* Connects libtiff to a struct decoding. libtiff reads from the source and prints nothing; its
 * first error message is kept for the decoding's failure. */
#pragma once

#include <tiffio.h>

#include "render/decoder.h"

struct tiff_reader {
    TIFF *tiff;
    struct decoding *decoding;
    uint64_t offset;
    bool ran_out; /* libtiff asked for bytes past the end of the file */
    bool out_of_memory;
    char message[120];
};

/* Opens the file at its first page that is not a preview. Close the reader even after a failure. */
MUST_USE bool tiff_reader_open(struct tiff_reader *r, struct decoding *d);
void tiff_reader_close(struct tiff_reader *r);

/* Sets the decoding's failure after a call to libtiff has failed. Returns false. */
bool tiff_reader_fail(struct tiff_reader *r);
