/* Reads the boxes of an MP4, QuickTime or 3GP file that describe it. No coded frame is touched. */
#pragma once

#include "render/decoder.h"
#include "render/formats/box.h"

/* Sets the coded size, the duration and the metadata of `d`, or its failure. */
MUST_USE bool movie_probe(struct decoding *d);

bool movie_has_video(struct box moov);
