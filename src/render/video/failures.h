/* The failures of a video. Like those of render/decoder.h, each sets one and returns false. */
#pragma once

#include "render/decoder.h"

bool video_corrupt(struct decoding *d, const char *why);
bool video_truncated(struct decoding *d);

/* For a container of video that holds no pictures. It also corrects d->content_type. */
bool video_is_only_sound(struct decoding *d);
