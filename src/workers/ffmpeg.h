/* Makes a video's poster with ffmpeg, and turns its failures into reasons for the photo. */
#pragma once

#include "workers/launcher.h"

/* Fails, with a text that says what to install, if there is no ffmpeg. */
MUST_USE bool ffmpeg_find(char path[PROGRAM_PATH_CAPACITY], struct failure *failure);

/* Starts a run that writes the first frame to launch->output_fd as PPM, not yet rotated. */
void ffmpeg_start_poster(const struct launcher *launcher, struct launch *launch, const char *path,
                         int64_t max_pixels);

/* For a run that has ended without launch->failure. */
MUST_USE bool ffmpeg_poster_succeeded(const struct launch *launch, struct failure *failure);
