/* Camcorders keep the date in the video stream itself, where ffprobe does not look. Each of these
 * reads the start of the file, and does nothing if there is no such data. */
#pragma once

#include "render/decoder.h"

/* For AVCHD, in a transport stream. It has the camera and the place too. */
void camcorder_read_avchd(struct source *source, struct metadata *metadata);

/* For DV, bare or inside an AVI or a MOV. */
void camcorder_read_dv(struct source *source, struct metadata *metadata);
