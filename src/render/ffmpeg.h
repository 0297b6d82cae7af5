/* The command line that makes a video's poster. */
#pragma once

/* As worker_program.command, for a render_request. The command reads the video from standard input,
 * which must be a file, and writes the first frame as PPM, not yet rotated. */
const char *const *ffmpeg_command(const void *request_bytes);
