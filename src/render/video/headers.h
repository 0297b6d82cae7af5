/* Reads what ffprobe leaves out of the headers of AVI, Matroska and ASF files. */
#pragma once

#include "model/picture.h"
#include "render/source.h"

struct header {
    uint64_t file_bytes;       /* the least that the file should have; 0 if it does not say */
    struct taken_time created; /* of an ASF file, in UTC */
};

/* Any other file gives a zeroed header. */
struct header header_read(struct source *source);
