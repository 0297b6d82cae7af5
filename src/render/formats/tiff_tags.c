#include "render/formats/tiff_tags.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <tiff.h>

enum {
    HEAD_BYTES = 8,
    ENTRY_BYTES = 12,
    VALUE_AT = 8, /* in an entry: the value if it fits in four bytes, else its offset */
    ENTRIES_MAX = 256,
    CHILDREN_MAX = 8,
    VALUE_MAX_BYTES = 4096, /* longer ones are strip tables, profiles and makers' notes */
    PHOTOMETRIC_LINEAR_RAW = 34892,

    /* These RAW formats are TIFF with a version number of their own. */
    VERSION_RW2 = 0x55,
    VERSION_ORF = 0x4f52,
    VERSION_OLD_ORF = 0x5352,
};

struct tags {
    struct source *source;
    enum order order;
    uint32_t first_directory;
};

struct entry {
    uint32_t tag;
    uint32_t count;
    uint32_t unit_bytes;
    uint64_t value_offset;
};

/* 0 past the end of the file. */
static uint32_t number_at(const struct tags *t, uint64_t offset, size_t size) {
    const uint8_t *bytes = source_peek(t->source, offset, size);
    return bytes ? (uint32_t)get_number(bytes, size, t->order) : 0;
}

static bool tags_open(struct tags *t, struct source *source) {
    const uint8_t *head = source_peek(source, 0, HEAD_BYTES);
    if (!head) return false;
    *t = (struct tags){.source = source, .order = head[0] == 'M' ? ORDER_BIG : ORDER_LITTLE};
    t->first_directory = number_at(t, 4, 4);
    uint32_t version = number_at(t, 2, 2);
    return version == TIFF_VERSION_CLASSIC || version == VERSION_RW2 || version == VERSION_ORF ||
           version == VERSION_OLD_ORF;
}

static size_t entry_count(const struct tags *t, uint64_t directory) {
    uint32_t count = directory ? number_at(t, directory, 2) : 0;
    return SMALLER(count, ENTRIES_MAX);
}

static uint64_t entry_offset(uint64_t directory, size_t index) {
    return directory + 2 + index * ENTRY_BYTES;
}

static struct entry entry_at(const struct tags *t, uint64_t at) {
    static const uint8_t bytes_of_type[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
    uint32_t type = number_at(t, at + 2, 2);
    struct entry e = {.tag = number_at(t, at, 2),
                      .count = number_at(t, at + 4, 4),
                      .unit_bytes = type < COUNT(bytes_of_type) ? bytes_of_type[type] : 0,
                      .value_offset = at + VALUE_AT};
    if ((uint64_t)e.count * e.unit_bytes > 4) e.value_offset = number_at(t, at + VALUE_AT, 4);
    return e;
}

/* Its count is 0 if the directory lacks the tag. */
static struct entry find(const struct tags *t, uint64_t directory, uint32_t tag) {
    size_t count = entry_count(t, directory);
    for (size_t i = 0; i < count; i++) {
        if (number_at(t, entry_offset(directory, i), 2) == tag) {
            return entry_at(t, entry_offset(directory, i));
        }
    }
    return (struct entry){0};
}

static uint32_t value_of(const struct tags *t, struct entry e, size_t index) {
    if (index >= e.count || e.unit_bytes > 4) return 0;
    return number_at(t, e.value_offset + index * e.unit_bytes, e.unit_bytes);
}

static bool holds_sensor_data(const struct tags *t, uint64_t directory) {
    enum { SONY = 32767, NIKON = 34713, PENTAX = 65535 };
    uint32_t photometric = value_of(t, find(t, directory, TIFFTAG_PHOTOMETRIC), 0);
    uint32_t compression = value_of(t, find(t, directory, TIFFTAG_COMPRESSION), 0);
    return photometric == PHOTOMETRIC_CFA || photometric == PHOTOMETRIC_LINEAR_RAW ||
           compression == SONY || compression == NIKON || compression == PENTAX;
}

static bool is_raw(const struct tags *t) {
    uint64_t first = t->first_directory;
    struct entry children = find(t, first, TIFFTAG_SUBIFD);
    bool is_preview = value_of(t, find(t, first, TIFFTAG_SUBFILETYPE), 0) & FILETYPE_REDUCEDIMAGE;
    if (is_preview && children.count > 0) return true;
    for (size_t i = 0; i < CHILDREN_MAX; i++) {
        if (holds_sensor_data(t, value_of(t, children, i))) return true;
    }
    uint64_t second = number_at(t, entry_offset(first, entry_count(t, first)), 4);
    return holds_sensor_data(t, first) || holds_sensor_data(t, second);
}

enum raw_kind tiff_raw_kind(struct source *source) {
    struct tags t;
    if (!tags_open(&t, source)) return RAW_NONE;
    if (find(&t, t.first_directory, TIFFTAG_DNGVERSION).count > 0) return RAW_DNG;
    if (!is_raw(&t)) return RAW_NONE;

    char make[8] = {0};
    struct entry e = find(&t, t.first_directory, TIFFTAG_MAKE);
    source_copy(source, e.value_offset, make, SMALLER(e.count, sizeof make - 1));
    if (strcasestr(make, "nikon")) return RAW_NIKON;
    if (strcasestr(make, "sony")) return RAW_SONY;
    return strcasestr(make, "pentax") || strcasestr(make, "ricoh") ? RAW_PENTAX : RAW_OTHER;
}

struct dimensions tiff_first_size(struct source *source) {
    struct tags t;
    if (!tags_open(&t, source)) return (struct dimensions){0};
    uint32_t width = value_of(&t, find(&t, t.first_directory, TIFFTAG_IMAGEWIDTH), 0);
    uint32_t height = value_of(&t, find(&t, t.first_directory, TIFFTAG_IMAGELENGTH), 0);
    return (struct dimensions){width, height};
}

/* The directories have fixed places at the start, and their longer values follow. */
enum { DIRECTORY_BYTES = 2 + ENTRIES_MAX * ENTRY_BYTES + 4 };
enum directory { MAIN, EXIF, GPS, DIRECTORY_COUNT };

struct block {
    size_t size;
    uint8_t bytes[EXIF_MAX_BYTES];
};

static size_t place_of(enum directory which) {
    return HEAD_BYTES + (size_t)which * DIRECTORY_BYTES;
}

static bool gather_entry(const struct tags *t, uint64_t at, struct block *block, uint8_t *to) {
    struct entry e = entry_at(t, at);
    uint64_t size = (uint64_t)e.count * e.unit_bytes;
    if (size == 0 || size > SMALLER(VALUE_MAX_BYTES, sizeof block->bytes - block->size) ||
        e.tag == TIFFTAG_INTEROPERABILITYIFD || e.tag == TIFFTAG_JPEGIFOFFSET) {
        return false;
    }
    source_copy(t->source, at, to, ENTRY_BYTES);
    if (e.tag == TIFFTAG_EXIFIFD || e.tag == TIFFTAG_GPSIFD) {
        put_number(to + VALUE_AT, 4, t->order, place_of(e.tag == TIFFTAG_EXIFIFD ? EXIF : GPS));
    } else if (size > 4) {
        source_copy(t->source, e.value_offset, block->bytes + block->size, size);
        put_number(to + VALUE_AT, 4, t->order, block->size);
        block->size += size;
    }
    return true;
}

static void gather(const struct tags *t, uint64_t directory, struct block *block, size_t place) {
    size_t count = entry_count(t, directory);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t *to = block->bytes + entry_offset(place, kept);
        kept += gather_entry(t, entry_offset(directory, i), block, to);
    }
    put_number(block->bytes + place, 2, t->order, kept);
}

void tiff_read_exif(struct source *source, struct metadata *metadata) {
    struct tags t;
    struct block *block = tags_open(&t, source) ? calloc(1, sizeof *block) : NULL;
    if (!block) return;
    block->size = place_of(DIRECTORY_COUNT);
    source_copy(source, 0, block->bytes, 2);
    put_number(block->bytes + 2, 2, t.order, TIFF_VERSION_CLASSIC);
    put_number(block->bytes + 4, 4, t.order, place_of(MAIN));

    uint64_t first = t.first_directory;
    gather(&t, value_of(&t, find(&t, first, TIFFTAG_EXIFIFD), 0), block, place_of(EXIF));
    gather(&t, value_of(&t, find(&t, first, TIFFTAG_GPSIFD), 0), block, place_of(GPS));
    gather(&t, first, block, place_of(MAIN));
    metadata_read_exif(metadata, block->bytes, block->size);
    free(block);
}
