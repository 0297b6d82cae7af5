/* The MP4 is found by its own boxes. The makers point to it in four different ways, and editors
 * keep those pointers after they have dropped or moved the video. */
#include "render/video/motion_photo.h"

#include <string.h>

#include "base/text.h"
#include "render/formats/movie.h"

#define CANDIDATES_MAX 16

/* Where a video could start, or the size of the file if there can be none. That is so for an
 * ordinary picture, which is therefore not searched. */
static uint64_t start_of_search(struct source *source, const char *content_type) {
    static const char *const heif_types[] = {"image/heic", "image/heif", "image/avif"};
    static const char *const picture_boxes[] = {"meta", "mdat", "moov", "free"};
    struct box rest = box_of_source(source);
    if (text_equal(content_type, "image/jpeg")) {
        bool ends_with_picture =
            source->size < 2 || box_number(rest, source->size - 2, 2) == 0xffd9;
        return ends_with_picture ? source->size : 0;
    }
    if (text_index(content_type, heif_types, COUNT(heif_types)) < 0) return source->size;

    struct box box;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&rest, &box); i++) {
        if (i > 0 && text_index(box.type, picture_boxes, COUNT(picture_boxes)) < 0)
            return box.header;
    }
    return rest.start;
}

/* Returns the offset of the next "ftyp", or the size of the file. */
static uint64_t find_file_type(struct source *source, uint64_t at) {
    while (at + 4 <= source->size) {
        size_t size = (size_t)SMALLER(source->size - at, SOURCE_WINDOW_BYTES);
        const uint8_t *bytes = source_peek(source, at, size);
        if (!bytes) break;
        const uint8_t *found = memmem(bytes, size, "ftyp", 4);
        if (found) return at + (size_t)(found - bytes);
        at += size - 3;
    }
    return source->size;
}

/* The video ends with the later of its header and its frames. Samsung's index follows it. */
static struct clip clip_at(struct source *source, uint64_t start) {
    struct box file = box_skip(box_of_source(source), start);
    struct box moov = box_find(file, "moov");
    struct box mdat = box_find(file, "mdat");
    if (!box_exists(mdat) || mdat.is_cut || moov.is_cut || !movie_has_video(moov))
        return (struct clip){0};
    return (struct clip){.playback = PLAYBACK_COPY,
                         .offset = (int64_t)start,
                         .size_bytes = (int64_t)(LARGER(moov.end, mdat.end) - start)};
}

struct clip motion_photo_find(struct source *source, const char *content_type) {
    struct clip clip = {0};
    uint64_t at = start_of_search(source, content_type);
    for (int i = 0; i < CANDIDATES_MAX && clip.size_bytes == 0; i++) {
        at = find_file_type(source, at + 4);
        if (at == source->size) break;
        if (at > 4) clip = clip_at(source, at - 4);
    }
    return clip;
}
