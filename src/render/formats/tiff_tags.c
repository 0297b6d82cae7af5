#include "render/formats/tiff_tags.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <tiff.h>

enum {
    HEAD_BYTES = 8,
    ENTRY_BYTES = 12,
    VALUE_AT = 8, /* in an entry: the value if it fits in four bytes, else its offset */
    CHILDREN_MAX = 8,
    VALUE_MAX_BYTES = 4096, /* longer ones are strip tables, profiles and makers' notes */
    PHOTOMETRIC_LINEAR_RAW = 34892,

    /* These RAW formats are TIFF with a version number of their own. */
    VERSION_RW2 = 0x55,
    VERSION_ORF = 0x4f52,
    VERSION_OLD_ORF = 0x5352,
};

static bool open_file(struct tiff_data *t, struct source *source) {
    if (!tiff_open(t, source, 0, source->size)) return false;
    return t->version == TIFF_VERSION_CLASSIC || t->version == VERSION_RW2 ||
           t->version == VERSION_ORF || t->version == VERSION_OLD_ORF;
}

uint32_t tiff_tag_value(const struct tiff_data *t, uint64_t directory, uint16_t tag) {
    struct tiff_entry entry = tiff_find(t, directory, tag);
    return entry.unit_bytes <= 4 ? (uint32_t)tiff_value(t, entry, 0) : 0;
}

static void add_picture(struct tiff_pictures *list, uint64_t directory) {
    if (directory && list->count < COUNT(list->directories))
        list->directories[list->count++] = directory;
}

struct tiff_pictures tiff_list_pictures(const struct tiff_data *t) {
    struct tiff_pictures list = {0};
    add_picture(&list, t->first_directory);
    for (size_t i = 0; i < list.count; i++) {
        struct tiff_entry children = tiff_find(t, list.directories[i], TIFFTAG_SUBIFD);
        for (size_t c = 0; c < CHILDREN_MAX; c++) add_picture(&list, tiff_value(t, children, c));
        add_picture(&list, tiff_next_directory(t, tiff_directory_at(t, list.directories[i])));
    }
    return list;
}

static bool holds_sensor_data(const struct tiff_data *t, uint64_t directory) {
    enum { SONY = 32767, NIKON = 34713, PENTAX = 65535 };
    uint32_t photometric = tiff_tag_value(t, directory, TIFFTAG_PHOTOMETRIC);
    uint32_t compression = tiff_tag_value(t, directory, TIFFTAG_COMPRESSION);
    return photometric == PHOTOMETRIC_CFA || photometric == PHOTOMETRIC_LINEAR_RAW ||
           compression == SONY || compression == NIKON || compression == PENTAX;
}

static bool is_raw(const struct tiff_data *t) {
    uint64_t first = t->first_directory;
    struct tiff_entry children = tiff_find(t, first, TIFFTAG_SUBIFD);
    bool is_preview = tiff_tag_value(t, first, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE;
    if (is_preview && children.count > 0) return true;
    for (size_t i = 0; i < CHILDREN_MAX; i++) {
        if (holds_sensor_data(t, tiff_value(t, children, i))) return true;
    }
    uint64_t second = tiff_next_directory(t, tiff_directory_at(t, first));
    return holds_sensor_data(t, first) || holds_sensor_data(t, second);
}

enum raw_kind tiff_raw_kind(struct source *source) {
    struct tiff_data t;
    if (!open_file(&t, source)) return RAW_NONE;
    if (tiff_find(&t, t.first_directory, TIFFTAG_DNGVERSION).count > 0) return RAW_DNG;
    if (!is_raw(&t)) return RAW_NONE;

    char make[8] = {0};
    struct tiff_entry e = tiff_find(&t, t.first_directory, TIFFTAG_MAKE);
    source_copy(source, e.values, make, SMALLER(e.count, sizeof make - 1));
    if (strcasestr(make, "nikon")) return RAW_NIKON;
    if (strcasestr(make, "sony")) return RAW_SONY;
    return strcasestr(make, "pentax") || strcasestr(make, "ricoh") ? RAW_PENTAX : RAW_OTHER;
}

struct dimensions tiff_first_size(struct source *source) {
    struct tiff_data t;
    if (!open_file(&t, source)) return (struct dimensions){0};
    return (struct dimensions){tiff_tag_value(&t, t.first_directory, TIFFTAG_IMAGEWIDTH),
                               tiff_tag_value(&t, t.first_directory, TIFFTAG_IMAGELENGTH)};
}

/* The EXIF block that is built for libexif has its three directories at fixed offsets after the
 * header. The values that do not fit in their entries follow them. */
enum { DIRECTORY_BYTES = 2 + TIFF_ENTRIES_MAX * ENTRY_BYTES + 4 };
enum directory { MAIN, EXIF, GPS, DIRECTORY_COUNT };

struct block {
    size_t size;
    uint8_t bytes[EXIF_MAX_BYTES];
};

static size_t offset_of(enum directory which) {
    return HEAD_BYTES + (size_t)which * DIRECTORY_BYTES;
}

/* Copies an entry to `to`, and its values to the end of the block. Returns false, and copies
 * nothing, if the entry is too large or points to something that the block will not have. */
static bool copy_entry(const struct tiff_data *t, struct tiff_entry e, struct block *block,
                       uint8_t *to) {
    if (e.size == 0 || e.size > SMALLER(VALUE_MAX_BYTES, sizeof block->bytes - block->size) ||
        e.tag == TIFFTAG_INTEROPERABILITYIFD || e.tag == TIFFTAG_JPEGIFOFFSET) {
        return false;
    }
    source_copy(t->source, t->start + e.at, to, ENTRY_BYTES);
    if (e.tag == TIFFTAG_EXIFIFD || e.tag == TIFFTAG_GPSIFD) {
        put_number(to + VALUE_AT, 4, t->order, offset_of(e.tag == TIFFTAG_EXIFIFD ? EXIF : GPS));
    } else if (e.size > 4) {
        source_copy(t->source, t->start + e.values, block->bytes + block->size, e.size);
        put_number(to + VALUE_AT, 4, t->order, block->size);
        block->size += e.size;
    }
    return true;
}

static void copy_directory(const struct tiff_data *t, uint64_t at, struct block *block,
                           enum directory which) {
    struct tiff_directory directory = tiff_directory_at(t, at);
    uint8_t *to = block->bytes + offset_of(which);
    size_t kept = 0;
    for (size_t i = 0; i < SMALLER(directory.count, TIFF_ENTRIES_MAX); i++) {
        if (copy_entry(t, tiff_entry_at(t, directory, i), block, to + 2 + kept * ENTRY_BYTES))
            kept++;
    }
    put_number(to, 2, t->order, kept);
}

/* Returns a block with empty directories, in the byte order of `t`; NULL without memory. */
static struct block *open_block(const struct tiff_data *t) {
    struct block *block = calloc(1, sizeof *block);
    if (!block) return NULL;
    block->size = offset_of(DIRECTORY_COUNT);
    source_copy(t->source, t->start, block->bytes, 2);
    put_number(block->bytes + 2, 2, t->order, TIFF_VERSION_CLASSIC);
    put_number(block->bytes + 4, 4, t->order, offset_of(MAIN));
    return block;
}

static void read_iptc(const struct tiff_data *t, struct metadata *metadata) {
    struct tiff_entry entry = tiff_find(t, t->first_directory, TIFFTAG_RICHTIFFIPTC);
    size_t size = (size_t)SMALLER(entry.size, SOURCE_WINDOW_BYTES);
    const uint8_t *block = size > 0 ? source_peek(t->source, entry.values, size) : NULL;
    if (block) metadata_read_iptc(metadata, block, size);
}

void tiff_read_exif(struct source *source, struct metadata *metadata) {
    struct tiff_data t;
    struct block *block = open_file(&t, source) ? open_block(&t) : NULL;
    if (!block) return;
    copy_directory(&t, tiff_tag_value(&t, t.first_directory, TIFFTAG_EXIFIFD), block, EXIF);
    copy_directory(&t, tiff_tag_value(&t, t.first_directory, TIFFTAG_GPSIFD), block, GPS);
    copy_directory(&t, t.first_directory, block, MAIN);
    metadata_read_exif(metadata, block->bytes, block->size);
    free(block);
    read_iptc(&t, metadata);
}

/* The block's main directory gets one entry, which points to the copy. */
void tiff_read_gps(struct source *source, uint64_t start, uint64_t size,
                   struct metadata *metadata) {
    struct tiff_data t;
    bool is_tiff = tiff_open(&t, source, start, size) && t.version == TIFF_VERSION_CLASSIC;
    struct block *block = is_tiff ? open_block(&t) : NULL;
    if (!block) return;
    uint8_t *entry = block->bytes + offset_of(MAIN) + 2;
    put_number(entry - 2, 2, t.order, 1);
    put_number(entry, 2, t.order, TIFFTAG_GPSIFD);
    put_number(entry + 2, 2, t.order, TIFF_LONG);
    put_number(entry + 4, 4, t.order, 1);
    put_number(entry + VALUE_AT, 4, t.order, offset_of(GPS));
    copy_directory(&t, t.first_directory, block, GPS);
    metadata_read_exif(metadata, block->bytes, block->size);
    free(block);
}
