#include "model/video/probe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define STREAMS_MAX 64
#define PLAYABLE_MAX_SIDE 4096 /* the most that a phone's H.264 decoder takes */
#define LONG_SIDE_OF_1080P 1920
#define SHORT_SIDE_OF_1080P 1080

enum { TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

/* ffmpeg's names, by code point. */
static const char *const primaries_names[] = {
    [5] = "bt470bg", [6] = "smpte170m", [9] = "bt2020", [11] = "smpte431", [12] = "smpte432"};
static const char *const transfer_names[] = {
    [8] = "linear", [TRANSFER_PQ] = "smpte2084", [TRANSFER_HLG] = "arib-std-b67"};

static const char *find_value(const char *probe, const char *key) {
    size_t length = strlen(key);
    for (const char *line = probe; *line;) {
        if (strncasecmp(line, key, length) == 0 && line[length] == '=') return line + length + 1;
        line = strchrnul(line, '\n');
        if (*line) line++;
    }
    return "";
}

/* A text is in quotes, with a backslash before each special character. A number is bare. */
void probe_value(const char *probe, const char *key, char *value, size_t capacity) {
    const char *from = find_value(probe, key);
    size_t size = 0;
    if (*from == '"') from++;
    for (; size + 1 < capacity && *from && *from != '"' && *from != '\n'; from++) {
        bool is_escaped = *from == '\\' && from[1] && from[1] != '\n';
        if (is_escaped) from++;
        value[size] = *from;
        if (is_escaped && *from == 'n') value[size] = '\n';
        if (is_escaped && *from == 'r') value[size] = '\r';
        size++;
    }
    value[size] = '\0';
}

struct field {
    char text[40];
};

static struct field field_of(const char *probe, int stream, const char *name) {
    char key[96];
    struct field field;
    snprintf(key, sizeof key, "streams.stream.%d.%s", stream, name);
    probe_value(probe, key, field.text, sizeof field.text);
    return field;
}

/* `choices` has a comma before and after each one. */
static bool is_one_of(struct field field, const char *choices) {
    char wanted[sizeof field.text + 2];
    snprintf(wanted, sizeof wanted, ",%s,", field.text);
    return !strchr(field.text, ',') && strstr(choices, wanted);
}

/* Reads "1920", "30000/1001" or "16:15". Anything else, and any absurd number, gives 0. */
static double number_of(struct field field) {
    char *rest;
    double number = strtod(field.text, &rest);
    if (*rest == '/' || *rest == ':') number /= strtod(rest + 1, NULL);
    return fabs(number) <= INT32_MAX ? number : 0;
}

static uint32_t side_of(double pixels) {
    return (uint32_t)lround(fmin(fmax(pixels, 0), INT32_MAX));
}

/* Pixels that are not square are stretched, as a player does. */
static struct dimensions size_of(const char *probe, int stream) {
    double width = number_of(field_of(probe, stream, "width"));
    double height = number_of(field_of(probe, stream, "height"));
    double aspect = number_of(field_of(probe, stream, "sample_aspect_ratio"));
    if (aspect > 1) width *= aspect;
    if (aspect > 0 && aspect < 1) height /= aspect;
    return (struct dimensions){side_of(width), side_of(height)};
}

/* The rotation is anticlockwise, and may be in any of the stream's few blocks of side data. */
static int quarter_turns_of(const char *probe, int stream) {
    for (int i = 0; i < 8; i++) {
        char name[48];
        snprintf(name, sizeof name, "side_data_list.side_data.%d.rotation", i);
        long turns = lround(number_of(field_of(probe, stream, name)) / -90);
        if (turns != 0) return (int)((turns % 4 + 4) % 4);
    }
    return 0;
}

static bool is_plain_h264(const char *probe, int stream) {
    return is_one_of(field_of(probe, stream, "codec_name"), ",h264,") &&
           is_one_of(field_of(probe, stream, "profile"),
                     ",Constrained Baseline,Baseline,Main,High,") &&
           is_one_of(field_of(probe, stream, "pix_fmt"), ",yuv420p,yuvj420p,") &&
           !is_one_of(field_of(probe, stream, "field_order"), ",tt,bb,tb,bt,");
}

/* AVI does not say when to show frames that are stored out of order, and an MP4 has to. */
static bool lacks_frame_times(const char *probe, int stream) {
    struct field format;
    probe_value(probe, "format.format_name", format.text, sizeof format.text);
    return is_one_of(format, ",avi,") && number_of(field_of(probe, stream, "has_b_frames")) > 0;
}

static void read_video(const char *probe, int stream, struct streams *s) {
    int primaries = text_index(field_of(probe, stream, "color_primaries").text, primaries_names,
                               COUNT(primaries_names));
    int transfer = text_index(field_of(probe, stream, "color_transfer").text, transfer_names,
                              COUNT(transfer_names));
    s->video = stream;
    s->size = size_of(probe, stream);
    s->quarter_turns = quarter_turns_of(probe, stream);
    s->primaries = (uint8_t)LARGER(primaries, 0);
    s->transfer = (uint8_t)LARGER(transfer, 0);
    s->is_hdr = transfer == TRANSFER_PQ || transfer == TRANSFER_HLG;
    s->is_fast = number_of(field_of(probe, stream, "avg_frame_rate")) > 61;
    s->video_plays = is_plain_h264(probe, stream) && !lacks_frame_times(probe, stream) &&
                     !s->is_hdr && LARGER(s->size.width, s->size.height) <= PLAYABLE_MAX_SIDE;
}

static void read_audio(const char *probe, int stream, struct streams *s) {
    struct field codec = field_of(probe, stream, "codec_name");
    s->audio_plays = false;
    if (is_one_of(codec, ",,unknown,") || number_of(field_of(probe, stream, "channels")) < 1)
        return;
    s->audio = stream;
    s->audio_plays = is_one_of(codec, ",aac,") &&
                     is_one_of(field_of(probe, stream, "profile"), ",LC,HE-AAC,HE-AACv2,");
}

struct streams probe_streams(const char *probe) {
    struct streams s = {.video = NO_STREAM, .audio = NO_STREAM, .audio_plays = true};
    for (int i = 0; i < STREAMS_MAX; i++) {
        struct field type = field_of(probe, i, "codec_type");
        if (!*type.text) break;
        bool is_cover = number_of(field_of(probe, i, "disposition.attached_pic")) > 0;
        if (is_one_of(type, ",video,") && !is_cover && s.video == NO_STREAM)
            read_video(probe, i, &s);
        if (is_one_of(type, ",audio,") && s.audio == NO_STREAM) read_audio(probe, i, &s);
    }
    struct field duration;
    probe_value(probe, "format.duration", duration.text, sizeof duration.text);
    int64_t duration_ms = llround(number_of(duration) * SECOND_MS);
    if (duration_ms > 0 && duration_ms <= PLAYING_MAX_MS) s.duration_ms = duration_ms;
    return s;
}

enum playback playback_of(const struct streams *streams, const char *content_type) {
    bool plays =
        streams->video_plays && streams->audio_plays && text_equal(content_type, "video/mp4");
    return plays ? PLAYBACK_ORIGINAL : PLAYBACK_COPY;
}

static double scale_to_1080p(struct dimensions size) {
    return fmin(LONG_SIDE_OF_1080P / fmax(LARGER(size.width, size.height), 1),
                SHORT_SIDE_OF_1080P / fmax(SMALLER(size.width, size.height), 1));
}

bool playback_fits_1080p(const struct streams *streams) {
    return scale_to_1080p(streams->size) >= 1;
}

static uint32_t even_side(double pixels) {
    return LARGER(side_of(pixels) & ~1U, 2);
}

struct dimensions playback_dimensions(const struct streams *streams) {
    double scale = fmin(scale_to_1080p(streams->size), 1);
    uint32_t width = even_side(streams->size.width * scale);
    uint32_t height = even_side(streams->size.height * scale);
    return streams->quarter_turns % 2 ? (struct dimensions){height, width}
                                      : (struct dimensions){width, height};
}
