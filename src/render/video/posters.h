/* Chooses among the frames that ffmpeg has taken from a video, and says which to take next. The
 * first frame will do unless it is black. */
#pragma once

#include "model/picture.h"
#include "render/source.h"

struct poster {
    struct dimensions size; /* 0 x 0 if there is no complete frame */
    uint64_t pixels_offset; /* of its rows of RGB */
    bool is_black;
};

/* The frames are PPM files, one after another from `offset`. Gives the first that is not black, or
 * else the brightest. */
struct poster poster_choose(struct source *frames, uint64_t offset);

/* The time of the frame for that run of ffmpeg, counted from 0. */
int64_t poster_time_ms(int64_t run, int64_t duration_ms);
