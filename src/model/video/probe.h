/* Reads a probe, which is what ffprobe prints about a video in its "flat" format:
 *
 *     streams.stream.0.codec_name="h264"
 *     format.tags.title="Kites"
 *
 * A hostile video may have taken over ffprobe, so any text that ends with a NUL is accepted. */
#pragma once

#include <stddef.h>

#include "model/picture.h"

#define PROBE_MAX_BYTES (128 * KIB)

/* The argument of -show_entries that gives everything that is read from a probe. The tags are those
 * of render/video/tags.c. */
#define PROBE_ENTRIES \
    "stream=codec_type,codec_name,profile,pix_fmt,width,height,sample_aspect_ratio,field_order," \
    "has_b_frames,color_primaries,color_transfer,avg_frame_rate,channels:" \
    "stream_disposition=attached_pic:stream_side_data=rotation:format=format_name,duration:" \
    "format_tags=com.apple.quicktime.creationdate,date_recorded,date,creation_time,location," \
    "com.apple.quicktime.location.ISO6709,make,maker,com.apple.quicktime.make,model," \
    "com.apple.quicktime.model,title,description,comment,keywords"

/* Copies as much of a key's value as fits, or "" if there is none. The key's case is ignored. */
void probe_value(const char *probe, const char *key, char *value, size_t capacity);

#define NO_STREAM (-1)

/* The first video stream of a file, and the first audio stream that ffmpeg can decode. */
struct streams {
    int video; /* its index, or NO_STREAM */
    int audio;
    int64_t duration_ms; /* 0 if it is unknown; at most PLAYING_MAX_MS */

    struct dimensions size; /* in square pixels, before any rotation; 0 if it is unknown */
    int quarter_turns;      /* clockwise, from 0 to 3 */
    uint8_t primaries;      /* code points of ITU-T H.273; 0 for the usual ones */
    uint8_t transfer;
    bool is_hdr;
    bool is_fast; /* it has more than 60 frames a second */

    /* Whether every browser would play the stream if it were in an MP4. A file without any audio
     * counts as one whose audio plays. */
    bool video_plays;
    bool audio_plays;
};

struct streams probe_streams(const char *probe);

enum playback playback_of(const struct streams *streams, const char *content_type);

/* The size of an encoded copy: upright, at most 1920 x 1080 either way round, never enlarged, and
 * with even sides. */
struct dimensions playback_dimensions(const struct streams *streams);
bool playback_fits_1080p(const struct streams *streams);
