/* Reads the metadata of an MP4, MOV or 3GP file. */
#pragma once

#include "render/formats/box.h"
#include "render/video/tags.h"

void movie_read_metadata(struct decoding *d, struct box moov);
