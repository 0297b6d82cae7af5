/* libjpeg, wired to a decoding: it reads from the source, finds the metadata, and turns errors,
 * warnings that mean lost pixels, and an excess of scans into the decoding's failure. */
#pragma once

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs FILE */

#include <jpeglib.h>

#include "render/decoder.h"
#include "render/formats/jpeg_segments.h"

/* Each scan is a pass over the whole picture and can cost the file a dozen bytes. Encoders write
 * about ten. */
#define JPEG_MAX_SCANS 100

struct jpeg_reader {
    struct jpeg_decompress_struct info;
    jmp_buf on_failure; /* set it before any call below or into libjpeg */

    struct decoding *decoding;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr input;
    struct jpeg_progress_mgr progress;
    uint64_t next_offset; /* of the first byte that libjpeg has not been given */
    bool ran_out;
    JDIMENSION ran_out_in_row; /* of MCUs */
    struct jpeg_segments segments;
};

/* Reads the header and the metadata. End with jpeg_reader_release, even after a jump. */
void jpeg_reader_start(struct jpeg_reader *r, struct decoding *d);
void jpeg_reader_release(struct jpeg_reader *r);

/* After the last row: whether all of the picture was there. The end marker need not be. */
bool jpeg_reader_saw_everything(const struct jpeg_reader *r);
