/* Each maker keeps its previews in another place, most of them in undocumented notes that change
 * with new cameras. So the file is searched for the start of a JPEG instead, which takes a few
 * milliseconds. Only a DNG is read by its directories, since it may store sensor data as JPEG too.
 */
#include "render/raw/embedded.h"

#include <string.h>
#include <tiff.h>

#include "render/formats/tiff_tags.h"

enum { STARTS_MAX = 1024, SEGMENTS_MAX = 64 };
enum { MARKER = 0xff, START_OF_IMAGE = 0xd8, BASELINE = 0xc0, PROGRESSIVE = 0xc2 };

/* Tables, application data and comments. */
static bool may_precede_frame(uint8_t marker) {
    return marker == 0xc4 || marker == 0xdb || marker == 0xdd || (marker >= 0xe0 && marker < 0xff);
}

/* The size of the ordinary colour JPEG at `offset`; 0 x 0 for anything else, such as sensor data in
 * lossless JPEG, or a grey mask. */
static struct dimensions read_size(struct source *source, uint64_t offset) {
    const uint8_t *start = source_peek(source, offset, 2);
    if (!start || start[0] != MARKER || start[1] != START_OF_IMAGE) return (struct dimensions){0};

    uint64_t at = offset + 2;
    for (int i = 0; i < SEGMENTS_MAX; i++) {
        const uint8_t *segment = source_peek(source, at, 10);
        if (!segment || segment[0] != MARKER) break;
        bool is_frame = segment[1] >= BASELINE && segment[1] <= PROGRESSIVE;
        if (is_frame && segment[4] == 8 && segment[9] == 3)
            return (struct dimensions){big_endian(segment + 7, 2), big_endian(segment + 5, 2)};
        if (!may_precede_frame(segment[1])) break;
        at += 2 + big_endian(segment + 2, 2);
    }
    return (struct dimensions){0};
}

static void add_if_jpeg(struct embedded_jpegs *list, struct source *source, uint64_t offset) {
    struct dimensions size = read_size(source, offset);
    if (longest_side(size) < EMBEDDED_MIN_SIDE || size.width == 0 || size.height == 0 ||
        list->count == EMBEDDED_JPEGS_MAX) {
        return;
    }
    size_t at = list->count++;
    for (; at > 0 && longest_side(list->items[at - 1].size) > longest_side(size); at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = (struct embedded_jpeg){offset, size};
}

static void list_from_directories(struct embedded_jpegs *list, const struct tiff_data *t) {
    struct tiff_pictures pictures = tiff_list_pictures(t);
    for (size_t i = 0; i < pictures.count; i++) {
        uint64_t at = pictures.directories[i];
        struct tiff_entry strips = tiff_find(t, at, TIFFTAG_STRIPOFFSETS);
        uint32_t photometric = tiff_tag_value(t, at, TIFFTAG_PHOTOMETRIC);
        bool is_developed = photometric == PHOTOMETRIC_YCBCR || photometric == PHOTOMETRIC_RGB;
        bool is_one_strip = is_developed && strips.count == 1;
        add_if_jpeg(list, t->source,
                    is_one_strip ? tiff_value(t, strips, 0)
                                 : tiff_tag_value(t, at, TIFFTAG_JPEGIFOFFSET));
    }
}

/* It looks for the marker's second byte, since 0xff fills whole areas of an overexposed picture. */
static void list_by_search(struct embedded_jpegs *list, struct source *source) {
    uint64_t at = 1;
    for (int starts = 0; starts < STARTS_MAX;) {
        size_t size;
        const uint8_t *bytes = source_some(source, at, &size);
        if (size == 0) return;
        const uint8_t *found = memchr(bytes, START_OF_IMAGE, size);
        at += found ? (size_t)(found - bytes) + 1 : size;
        const uint8_t *start = found ? source_peek(source, at - 2, 4) : NULL;
        if (!start || start[0] != MARKER || start[2] != MARKER || !may_precede_frame(start[3]))
            continue;
        add_if_jpeg(list, source, at - 2);
        starts++;
    }
}

struct embedded_jpegs embedded_jpegs_find(struct source *source) {
    struct embedded_jpegs list = {0};
    struct tiff_data t;
    if (tiff_raw_kind(source) == RAW_DNG && tiff_open(&t, source, 0, source->size)) {
        list_from_directories(&list, &t);
    } else {
        list_by_search(&list, source);
    }
    return list;
}
