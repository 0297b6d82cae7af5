/* The decoder for every video, which never decodes a frame itself. A video is rendered several
 * times. Each render but the last asks the server to run a program, whose output the next one finds
 * in limits->outputs_fd: first ffprobe, which describes the video, and then ffmpeg, which takes a
 * frame from it. The last render makes thumbnails of that frame, the poster. */
#include <stdlib.h>

#include "base/text.h"
#include "model/video/containers.h"
#include "model/video/probe.h"
#include "render/formats/movie.h"
#include "render/image/ppm.h"
#include "render/video/camcorder.h"
#include "render/video/failures.h"
#include "render/video/headers.h"
#include "render/video/posters.h"
#include "render/video/tags.h"

/* The memory of ffprobe and ffmpeg: a fixed part, and the frames that a codec buffers before it
 * outputs the first. A video whose size is not known yet is taken for 1080p. */
#define PROGRAM_FIXED_BYTES (96 * MIB)
#define PROGRAM_BYTES_PER_PIXEL 24
#define USUAL_PIXELS (1920ULL * 1080)

struct video {
    struct source outputs; /* of the programs */
    char probe[PROBE_MAX_BYTES + 1];
    struct poster poster;
};

/* Ends the probe without a failure. */
static bool ask_for(struct decoding *d, enum program program, int64_t at_ms) {
    uint64_t pixels = d->size.width > 0 ? decoding_pixels(d) : USUAL_PIXELS;
    d->needs_bytes = PROGRAM_FIXED_BYTES + (int64_t)pixels * PROGRAM_BYTES_PER_PIXEL;
    d->program_step = (struct program_step){program, at_ms};
    return false;
}

/* Reads the metadata of a container without boxes, as far as video->probe has it, and checks that
 * the file is complete. */
static bool read_other_container(struct decoding *d, const struct video *video) {
    struct header header = header_read(&d->source);
    struct tags tags = {.created = header.created};
    tags_read_probe(&tags, video->probe);
    tags_apply(&tags, &d->metadata);
    if (text_equal(d->content_type, "video/mp2t")) camcorder_read_avchd(&d->source, &d->metadata);
    return header.file_bytes <= d->source.size || video_truncated(d);
}

static bool read_streams(struct decoding *d, const struct video *video, bool has_boxes) {
    static const unsigned exif_orientations[] = {1, 6, 3, 8}; /* by quarter turns */
    struct streams streams = probe_streams(video->probe);
    if (streams.duration_ms > 0) d->duration_ms = streams.duration_ms;
    if (streams.video == NO_STREAM && streams.audio != NO_STREAM) return video_is_only_sound(d);
    if (streams.size.width == 0 || streams.size.height == 0)
        return video_corrupt(d, "it has no pictures that ffmpeg can read");

    if (!has_boxes)
        d->metadata.orientation = orientation_from_exif(exif_orientations[streams.quarter_turns]);
    d->colour.primaries = streams.primaries;
    d->colour.transfer = streams.transfer;
    d->metadata.description.clip.playback = playback_of(&streams, d->content_type);
    return decoding_set_size(d, streams.size.width, streams.size.height);
}

static bool find_poster(struct decoding *d, struct video *video) {
    int64_t runs = d->limits->progress.poster_runs;
    video->poster = poster_choose(&video->outputs, (uint64_t)d->limits->progress.probe_bytes);
    if (runs == 0 || (video->poster.is_black && runs < RENDER_POSTER_RUNS_MAX))
        return ask_for(d, PROGRAM_POSTER, poster_time_ms(runs, d->duration_ms));
    if (video->poster.size.width == 0) return video_corrupt(d, "ffmpeg found no frame in it");
    d->raster = raster_of(LAYOUT_RGB, video->poster.size);
    return true;
}

static bool probe(struct decoding *d) {
    struct video *video = d->state;
    size_t probe_bytes = (size_t)SMALLER(d->limits->progress.probe_bytes, PROBE_MAX_BYTES);
    if (probe_bytes > 0) {
        source_init(&video->outputs, d->limits->outputs_fd);
        source_copy(&video->outputs, 0, video->probe, probe_bytes);
    }

    bool has_boxes = container_has_boxes(container_of(d->content_type));
    if (!(has_boxes ? movie_probe(d) : read_other_container(d, video))) return false;
    camcorder_read_dv(&d->source, &d->metadata);
    if (probe_bytes == 0) return ask_for(d, PROGRAM_PROBE, 0);
    if (!read_streams(d, video, has_boxes)) return false;
    return d->limits->only_metadata || find_poster(d, video);
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct video *video = d->state;
    struct ppm frame = {video->poster.size, video->poster.pixels_offset};
    return ppm_deliver(&video->outputs, frame, canvas) ||
           video_corrupt(d, "ffmpeg gave only part of a frame");
}

const struct decoder video_decoder = {
    .state_bytes = sizeof(struct video),
    .probe = probe,
    .decode = decode,
};
