#include "render/formats/movie.h"

#include <stdlib.h>

#include "base/text.h"
#include "render/video/failures.h"
#include "render/video/movie_tags.h"

#define TOP_BOXES_MAX 200000 /* a fragmented movie has two for every few seconds */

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
            return video_truncated(d);
        if (is_header && !moov->source) *moov = box;
        has_frames |= is_frames;
    }
    if (moov->source && has_frames) return true;
    return box_bytes(file) < BOX_HEADER_MAX_BYTES
               ? video_truncated(d)
               : video_corrupt(d, "a box has an impossible size");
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

static bool read_size(struct decoding *d, struct box track) {
    struct box entries = box_skip(box_find(track, "mdia/minf/stbl/stsd"), 8);
    struct box entry;
    if (!box_next(&entries, &entry)) return video_corrupt(d, "its track names no codec");
    return decoding_set_size(d, (uint32_t)box_number(entry, 24, 2),
                             (uint32_t)box_number(entry, 26, 2));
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

bool movie_has_video(struct box moov) {
    struct box track;
    return find_video_track(moov, &track);
}

bool movie_probe(struct decoding *d) {
    struct box moov = {0};
    struct box track;
    if (!find_header(d, &moov)) return false;
    d->duration_ms = duration_ms_of(moov);
    movie_read_metadata(d, moov);
    if (!box_exists(box_find(moov, "trak"))) return video_corrupt(d, "it has no track");
    if (!find_video_track(moov, &track)) return video_is_only_sound(d);
    d->metadata.orientation = orientation_of(track);
    return read_size(d, track);
}
