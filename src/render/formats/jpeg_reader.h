/* Connects libjpeg to a struct decoding. It feeds libjpeg from the source and collects the
 * metadata. An error, a warning that means lost pixels, or too many scans sets the decoding's
 * failure and jumps to `on_failure`. */
#pragma once

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs FILE */

#include <jpeglib.h>

#include "render/decoder.h"
#include "render/formats/jpeg_segments.h"

/* Each scan makes libjpeg go over the whole picture, yet may take only a dozen bytes of the file.
 * Real encoders write about ten. */
#define JPEG_MAX_SCANS 100

struct jpeg_reader {
    struct jpeg_decompress_struct info;
    jmp_buf on_failure; /* set it before any call below or into libjpeg */

    struct decoding *decoding;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr input;
    struct jpeg_progress_mgr progress;
    uint64_t next_offset;      /* of the first byte that libjpeg has not been given */
    bool ran_out;              /* libjpeg asked for bytes past the end of the file */
    JDIMENSION ran_out_in_row; /* of MCUs */
    struct jpeg_segments segments;
};

/* Reads the header and the metadata. End with jpeg_reader_release, even after a jump. */
void jpeg_reader_start(struct jpeg_reader *r, struct decoding *d);
void jpeg_reader_release(struct jpeg_reader *r);

/* Call it after the last row. Returns whether the file held the whole picture; a missing end marker
 * is tolerated. */
bool jpeg_reader_saw_everything(const struct jpeg_reader *r);
