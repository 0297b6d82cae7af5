/* The commands of ffprobe and ffmpeg, and the reasons that their failures give a photo. */
#pragma once

#include "model/programs/steps.h"
#include "model/video/containers.h"
#include "model/video/probe.h"
#include "workers/launcher.h"

struct ffmpeg {
    char path[PROGRAM_PATH_CAPACITY];
    char probe_path[PROGRAM_PATH_CAPACITY + sizeof "ffprobe"];
};

/* Fails, with a text that says what to install, if there is no ffmpeg. */
MUST_USE bool ffmpeg_find(struct ffmpeg *ffmpeg, struct failure *failure);

/* A video in launch->input, and the programs that are to read it. */
struct ffmpeg_input {
    struct ffmpeg programs;
    const struct container *container;
    struct clip clip; /* its range, if it is only a part of the file */
    int64_t max_pixels;
};

/* Starts a run that writes a probe (model/video/probe.h). */
void ffmpeg_start_probe(const struct launcher *launcher, struct launch *launch,
                        const struct ffmpeg_input *input);

/* Starts a run that writes the frame at that time as PPM, not yet rotated. It writes nothing if
 * there is no such frame. */
void ffmpeg_start_poster(const struct launcher *launcher, struct launch *launch,
                         const struct ffmpeg_input *input, int64_t at_ms);

#define COPY_MAX_BYTES_PER_SECOND 1100000 /* of an encoded copy, with its audio */

struct copy_plan {
    struct streams streams;
    bool encodes_video; /* or else its frames are copied as they are */
    int64_t threads;
};

/* Starts a run that writes a playback copy: an MP4 of H.264 and AAC, without any metadata. Unless
 * launch->may_seek_output is set the MP4 is fragmented, and browsers are slower to start it. */
void ffmpeg_start_copy(const struct launcher *launcher, struct launch *launch,
                       const struct ffmpeg_input *input, const struct copy_plan *plan);

/* For a run that has ended. If it has failed, this sets `failure`. */
MUST_USE bool ffmpeg_succeeded(const struct launch *launch, struct failure *failure);

/* The same for a step of a render, which it adds to `progress`. Returns whether the render goes on.
 */
MUST_USE bool ffmpeg_note_step(const struct launch *launch, struct program_step step,
                               struct program_progress *progress, struct failure *failure);
