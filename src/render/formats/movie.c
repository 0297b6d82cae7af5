#include "render/formats/movie.h"

#include <stdlib.h>

#include "base/text.h"
#include "render/formats/box.h"

#define SECONDS_FROM_1904_TO_1970 2082844800ULL
#define YEAR_9999_ENDS_S 253402300799ULL
#define TOP_BOXES_MAX 200000 /* a fragmented movie has two for every few seconds */
#define VISUAL_ENTRY_BYTES 78

/* The texts that phones and cameras attach. */
enum tag { TAG_DATE, TAG_PLACE, TAG_MAKE, TAG_MODEL, TAG_CONTENT_ID, TAG_COUNT };
static const char *const apple_keys[TAG_COUNT] = {
    "com.apple.quicktime.creationdate", "com.apple.quicktime.location.ISO6709",
    "com.apple.quicktime.make", "com.apple.quicktime.model",
    "com.apple.quicktime.content.identifier"};
static const char *const user_data_types[] = {"\251day", "\251xyz", "\251mak", "\251mod"};
struct tags {
    char texts[TAG_COUNT][64];
};

/* Finds the `moov` box, and checks that the movie is complete. Data after the movie is ignored,
 * unless it is a truncated box of the movie itself. */
static bool find_header(struct decoding *d, struct box *moov) {
    struct box file = box_of_source(&d->source);
    struct box box = {0};
    bool has_frames = false;
    for (int count = 0; box_next(&file, &box); count++) {
        if (count == TOP_BOXES_MAX) return decoding_too_large(d, "it has over 200,000 boxes");
        bool is_header = text_equal(box.type, "moov");
        bool is_frames = text_equal(box.type, "mdat");
        if (box.is_cut && (is_header || is_frames || text_equal(box.type, "moof")))
            return decoding_truncated(d);
        if (is_header && !moov->source) *moov = box;
        has_frames |= is_frames;
    }
    if (moov->source && has_frames) return true;
    return box_bytes(file) < BOX_HEADER_MAX_BYTES
               ? decoding_truncated(d)
               : decoding_corrupt(d, "a box has an impossible size");
}

static bool find_video_track(struct box moov, struct box *track) {
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&moov, track); i++) {
        if (text_equal(track->type, "trak") &&
            box_has_code(box_find(*track, "mdia/hdlr"), 8, "vide"))
            return true;
    }
    return false;
}

/* Version 1 of a box has times of 8 bytes. */
static size_t time_bytes(struct box box) {
    return box_number(box, 0, 1) == 1 ? 8 : 4;
}

/* Reads the track's matrix, which takes (x, y) to (ax + cy, bx + dy). Its angle is rounded to a
 * multiple of 90 degrees. */
static struct orientation orientation_of(struct box track) {
    struct box tkhd = box_find(track, "tkhd");
    struct box matrix = box_skip(tkhd, 28 + 3 * time_bytes(tkhd));
    int64_t a = (int32_t)box_number(matrix, 0, 4);
    int64_t b = (int32_t)box_number(matrix, 4, 4);
    int64_t c = (int32_t)box_number(matrix, 12, 4);
    int64_t d = (int32_t)box_number(matrix, 16, 4);
    if (llabs(b) > llabs(a))
        return (struct orientation){.transpose = true, .mirror_x = b < 0, .mirror_y = c < 0};
    return (struct orientation){.mirror_x = a < 0, .mirror_y = d < 0};
}

static bool read_track(struct decoding *d, struct box track) {
    struct box entries = box_skip(box_find(track, "mdia/minf/stbl/stsd"), 8);
    struct box entry;
    if (!box_next(&entries, &entry)) return decoding_corrupt(d, "its track names no codec");
    struct box extras = box_skip(entry, VISUAL_ENTRY_BYTES);
    d->metadata.orientation = orientation_of(track);

    struct box colr = box_find(extras, "colr");
    if (box_has_code(colr, 0, "nclx") || box_has_code(colr, 0, "nclc")) {
        d->colour.primaries = (uint8_t)box_number(colr, 4, 2);
        d->colour.transfer = (uint8_t)box_number(colr, 6, 2);
    }

    /* Pixels that are not square are stretched, as a player does. */
    uint64_t width = box_number(entry, 24, 2);
    uint64_t height = box_number(entry, 26, 2);
    struct box pasp = box_find(extras, "pasp");
    uint64_t across = box_number(pasp, 0, 4);
    uint64_t down = box_number(pasp, 4, 4);
    if (down > 0 && across > down) width = (width * across + down / 2) / down;
    if (across > 0 && down > across) height = (height * down + across / 2) / across;
    return decoding_set_size(d, (uint32_t)SMALLER(width, UINT32_MAX),
                             (uint32_t)SMALLER(height, UINT32_MAX));
}

static int64_t duration_ms_of(struct box moov) {
    struct box mvhd = box_find(moov, "mvhd");
    struct box mehd = box_find(moov, "mvex/mehd"); /* with all fragments */
    size_t size = time_bytes(mvhd);
    uint64_t ticks_per_second = box_number(mvhd, 4 + 2 * size, 4);
    uint64_t ticks = box_exists(mehd) ? box_number(mehd, 4, time_bytes(mehd))
                                      : box_number(mvhd, 8 + 2 * size, size);
    if (ticks_per_second == 0 || ticks == UINT32_MAX) return 0;
    double ms = (double)ticks * 1000 / (double)ticks_per_second;
    return ms < PLAYING_MAX_MS ? (int64_t)(ms + 0.5) : 0;
}

/* The creation time in the movie's header, in UTC. A clock that was never set gives the start of
 * 1904 or of 1970, which counts as unknown. Some Android phones count from 1970 instead of 1904. */
static struct taken_time creation_time_of(struct box moov) {
    struct box mvhd = box_find(moov, "mvhd");
    uint64_t seconds = box_number(mvhd, 4, time_bytes(mvhd));
    if (seconds >= SECONDS_FROM_1904_TO_1970) seconds -= SECONDS_FROM_1904_TO_1970;
    if (seconds < 24ULL * 60 * 60 || seconds > YEAR_9999_ENDS_S) return (struct taken_time){0};
    return date_of_instant((int64_t)seconds * SECOND_MS);
}

/* Reads the tags of a `udta` box. Each holds a length and a language, of two bytes each, and then
 * its text. */
static void read_user_data(struct box udta, struct tags *tags) {
    for (size_t tag = 0; tag < COUNT(user_data_types); tag++) {
        struct box box = box_find(udta, user_data_types[tag]);
        size_t capacity = SMALLER(box_number(box, 0, 2) + 1, sizeof tags->texts[tag]);
        box_text(box_skip(box, 4), tags->texts[tag], capacity);
    }
}

/* Reads Apple's tags from a `meta` box. Its `keys` box lists their names. In its `ilst` box, the
 * type of each child is the number of a key. */
static void read_keyed(struct box meta, struct tags *tags) {
    if (box_number(meta, 0, 4) == 0) meta = box_skip(meta, 4); /* MP4 has a version */
    struct box keys = box_skip(box_find(meta, "keys"), 8);
    struct box values = box_find(meta, "ilst");
    struct box key;
    for (int number = 1; number <= UINT8_MAX && box_next(&keys, &key); number++) {
        char name[64];
        box_text(key, name, sizeof name);
        int tag = text_index(name, apple_keys, TAG_COUNT);
        if (tag < 0) continue;
        const char type[5] = {0, 0, 0, (char)number, 0};
        struct box data = box_find(box_find(values, type), "data");
        box_text(box_skip(data, 8), tags->texts[tag], sizeof tags->texts[tag]);
    }
}

/* ISO 6709 in degrees: "+32.0929+034.8620+028.516/". */
static void read_place(struct metadata *metadata, const char *text) {
    char *rest;
    double latitude = strtod(text, &rest);
    if (*rest == '+' || *rest == '-') metadata_set_place(metadata, latitude, strtod(rest, NULL));
}

/* A date in the tags is preferred to the header's creation time: it has a time zone, and survives
 * an export that resets the header. */
static void read_metadata(struct metadata *metadata, struct box moov) {
    struct tags tags = {0};
    read_user_data(box_find(moov, "udta"), &tags);
    read_keyed(box_find(moov, "udta/meta"), &tags);
    read_keyed(box_find(moov, "meta"), &tags);
    metadata->taken = taken_time_parse(tags.texts[TAG_DATE], "");
    if (!metadata->taken.known) metadata->taken = creation_time_of(moov);
    read_place(metadata, tags.texts[TAG_PLACE]);
    metadata_set_camera(metadata, tags.texts[TAG_MAKE], tags.texts[TAG_MODEL]);
    metadata_set_content_id(metadata, tags.texts[TAG_CONTENT_ID]);
}

bool movie_probe(struct decoding *d) {
    struct box moov = {0};
    struct box track;
    if (!find_header(d, &moov)) return false;
    if (!find_video_track(moov, &track))
        return decoding_unsupported(d, "a sound recording, or a movie without a video track");
    d->duration_ms = duration_ms_of(moov);
    read_metadata(&d->metadata, moov);
    return read_track(d, track);
}
