/* The containers of video. ffmpeg is always told which one it reads, because some formats that it
 * would guess, such as playlists, make it open other files. */
#pragma once

#include <stdbool.h>

struct container {
    const char *content_type;
    const char *sound_type; /* of a file that turns out to have no pictures */
    const char *demuxer;    /* ffmpeg's name for it */
    bool has_index;         /* so that a seek lands on a key frame */
};

const struct container *container_of(const char *content_type); /* NULL if it is no video. */

bool container_has_boxes(const struct container *container); /* MP4, MOV and 3GP. */
