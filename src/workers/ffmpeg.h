/* The server's side of ffmpeg: where it is, and what its ending means. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/failure.h"
#include "workers/supervisor.h"

#define FFMPEG_LOG_MAX_BYTES (16 * KIB)

/* Looks through the absolute folders of PATH. It is asked for each video, so that installing
 * ffmpeg takes no restart. */
MUST_USE bool ffmpeg_find(char *path, size_t capacity, struct failure *failure);

/* Of a child that has exited. Its answer is its log, which a hostile video may have written. */
MUST_USE bool ffmpeg_succeeded(const struct child *child, struct failure *failure);
