/* The sources are read from the weakest to the strongest: the header, the user data in its several
 * layouts, Apple's keys, a camera's own data, and the XMP that an editor has added. */
#include "render/video/movie_tags.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "render/metadata/text.h"

#define SECONDS_FROM_1904_TO_1970 2082844800ULL
#define YEAR_9999_BEGINS_S 253370764800ULL
#define KEYS_MAX 255
#define XMP_UUID "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"

enum { VERSION_BYTES = 4, LANGUAGE_BYTES = 2, UUID_BYTES = 16 };

/* Boxes that only cameras write: Canon's, Nikon's, Panasonic's, Fujifilm's, Olympus's, Pentax's,
 * Casio's, Kodak's and GoPro's. */
static const char *const camera_boxes[] = {"CNCV", "CNTH", "NCDT", "PANA", "LEIC", "FFMV", "MVTG",
                                           "OLYM", "TAGS", "PENT", "QVMI", "DcMD", "FIRM", "GoPr"};

/* A clock that was never set gives the start of 1904 or of 1970, which counts as unknown. Some
 * Android phones count from 1970 instead of 1904. */
static struct taken_time creation_time_of(struct box moov) {
    struct box mvhd = box_find(moov, "mvhd");
    uint64_t seconds = box_number(mvhd, VERSION_BYTES, box_number(mvhd, 0, 1) == 1 ? 8 : 4);
    if (seconds >= SECONDS_FROM_1904_TO_1970) seconds -= SECONDS_FROM_1904_TO_1970;
    if (seconds < 24ULL * 60 * 60 || seconds >= YEAR_9999_BEGINS_S) return (struct taken_time){0};
    return (struct taken_time){.known = true, .wall_s = (int64_t)seconds};
}

static struct box first_bytes(struct box box, uint64_t bytes) {
    box.end = box.start + SMALLER(bytes, box_bytes(box));
    return box;
}

/* 3GPP allows UTF-16, after a byte order mark. */
static void set_from_text(struct tags *tags, const char *name, struct box text) {
    char bytes[CAPTION_BYTES];
    box_text(text, bytes, sizeof bytes);
    if (box_number(text, 0, 2) != 0xfeff) {
        tags_set(tags, name, bytes);
        return;
    }
    size_t size = (size_t)SMALLER(box_bytes(text), sizeof bytes - 1);
    tags_set(tags, name, line_from_utf16((const uint8_t *)bytes, size, ORDER_BIG).text);
}

/* An item of `ilst` has a `data` box, which holds a type, a language and then the value. */
static void set_from_item(struct tags *tags, const char *name, struct box item) {
    enum { TYPE_FLOAT = 23 };
    struct box data = box_find(item, "data");
    if (box_number(data, 0, 4) != TYPE_FLOAT) {
        set_from_text(tags, name, box_skip(data, 8));
        return;
    }
    uint32_t bits = (uint32_t)box_number(data, 8, 4);
    float number;
    char text[32];
    memcpy(&number, &bits, sizeof number);
    snprintf(text, sizeof text, "%g", (double)number);
    tags_set(tags, name, text);
}

/* The type of each item in `ilst` is either its name, or the number of its name in `keys`. */
static void read_items(struct tags *tags, struct box meta) {
    if (box_number(meta, 0, 4) == 0) meta = box_skip(meta, VERSION_BYTES); /* MOV has none */
    struct box items = box_find(meta, "ilst");
    struct box box;
    struct box rest = items;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&rest, &box); i++)
        set_from_item(tags, box.type, box);

    rest = box_skip(box_find(meta, "keys"), 8);
    for (int number = 1; number <= KEYS_MAX && box_next(&rest, &box); number++) {
        char name[64];
        const char type[5] = {0, 0, 0, (char)number, 0};
        box_text(box, name, sizeof name);
        set_from_item(tags, name, box_find(items, type));
    }
}

/* 3GPP's location is a name, a role of one byte, and then degrees with 16 bits of fraction. */
static void read_location(struct metadata *metadata, struct box loci) {
    char name[256];
    struct box rest = box_skip(loci, VERSION_BYTES + LANGUAGE_BYTES);
    box_text(rest, name, sizeof name);
    rest = box_skip(rest, strlen(name) + 2);
    metadata_set_place(metadata, (int32_t)box_number(rest, 4, 4) / 65536.0,
                       (int32_t)box_number(rest, 0, 4) / 65536.0);
}

/* QuickTime's texts begin with a length and a language, 3GPP's with a version and a language, and a
 * `date` with neither. */
static void read_user_box(struct decoding *d, struct tags *tags, struct box box) {
    if (text_equal(box.type, "loci")) {
        read_location(&d->metadata, box);
    } else if (box_has_code(box, 4, "data")) {
        set_from_item(tags, box.type, box);
    } else if (box.type[0] == '\251') {
        set_from_text(tags, box.type, first_bytes(box_skip(box, 4), box_number(box, 0, 2)));
    } else {
        bool has_version = box_number(box, 0, VERSION_BYTES) == 0;
        set_from_text(tags, box.type,
                      box_skip(box, has_version ? VERSION_BYTES + LANGUAGE_BYTES : 0));
    }
    tags->is_from_camera |= text_index(box.type, camera_boxes, COUNT(camera_boxes)) >= 0;
}

/* Each of Nikon's tags is an id of four bytes, a TIFF type and a count of two each, and the value.
 */
static void read_nikon(struct tags *tags, struct box rest) {
    static const uint8_t type_bytes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8};
    static const enum tag tag_of_id[] = {
        [1] = TAG_MAKE, [2] = TAG_MODEL, [0x12] = TAG_DATE, [0x19] = TAG_OFFSET};
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_bytes(rest) > 8; i++) {
        uint64_t id = box_number(rest, 0, 4);
        uint64_t type = box_number(rest, 4, 2);
        if (type >= COUNT(type_bytes)) return;
        uint64_t size = type_bytes[type] * box_number(rest, 6, 2);
        if (id == 1 || id == 2 || id == 0x12 || id == 0x19)
            box_text(first_bytes(box_skip(rest, 8), size), tags->texts[tag_of_id[id]], NAME_BYTES);
        rest = box_skip(rest, 8 + size);
    }
}

/* Returns the box from the end of `pattern`, which must lie near its start; else an empty box. */
static struct box after_pattern(struct box box, const char *pattern, size_t pattern_size) {
    size_t size = (size_t)SMALLER(box_bytes(box), SOURCE_WINDOW_BYTES);
    const uint8_t *bytes = size > 0 ? source_peek(box.source, box.start, size) : NULL;
    const uint8_t *found = bytes ? memmem(bytes, size, pattern, pattern_size) : NULL;
    return box_skip(box, found ? (size_t)(found - bytes) + pattern_size : box_bytes(box));
}
#define AFTER(box, literal) after_pattern(box, literal, sizeof(literal) - 1)

static void copy_attribute(struct box value, char text[CAPTION_BYTES]) {
    if (box_bytes(value) == 0) return;
    box_text(value, text, NAME_BYTES);
    text[strcspn(text, "\"")] = '\0';
}

/* Sony's cameras all write the same few lines of XML, so its values are found by their text. */
static void read_sony(struct tags *tags, struct box meta) {
    struct box xml = box_find(box_skip(meta, VERSION_BYTES), "xml ");
    struct box make = AFTER(xml, "<Device manufacturer=\"");
    copy_attribute(AFTER(xml, "<CreationDate value=\""), tags->texts[TAG_DATE]);
    copy_attribute(make, tags->texts[TAG_MAKE]);
    copy_attribute(AFTER(make, "modelName=\""), tags->texts[TAG_MODEL]);
}

/* Canon, Panasonic and Olympus keep a small JPEG in a box of their own, whose EXIF describes the
 * video. */
static void read_thumbnail_exif(struct decoding *d, struct box udta) {
    static const char *const types[] = {"CNTH", "PANA", "LEIC", "OLYM"};
    for (size_t i = 0; i < COUNT(types); i++) {
        struct box exif = AFTER(box_find(udta, types[i]), "Exif\0\0");
        if (box_bytes(exif) > 0) decoding_read_exif(d, exif.start, box_bytes(exif));
    }
}

static struct box find_xmp(struct box file, struct box udta) {
    struct box box;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&file, &box); i++) {
        if (!text_equal(box.type, "uuid") || box_bytes(box) <= UUID_BYTES) continue;
        const uint8_t *uuid = source_peek(box.source, box.start, UUID_BYTES);
        if (uuid && memcmp(uuid, XMP_UUID, UUID_BYTES) == 0) return box_skip(box, UUID_BYTES);
    }
    return box_find(udta, "XMP_");
}

void movie_read_metadata(struct decoding *d, struct box moov) {
    struct box file = box_of_source(&d->source);
    struct box udta = box_find(moov, "udta");
    struct tags tags = {.created = creation_time_of(moov)};
    struct box box;
    struct box rest = udta;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&rest, &box); i++)
        read_user_box(d, &tags, box);
    read_items(&tags, box_find(udta, "meta"));
    read_items(&tags, box_find(moov, "meta"));
    read_nikon(&tags, box_find(udta, "NCDT/NCTG"));
    read_sony(&tags, box_find(file, "meta"));
    tags_apply(&tags, &d->metadata);

    read_thumbnail_exif(d, udta);
    struct box xmp = find_xmp(file, udta);
    if (box_bytes(xmp) > 0) decoding_read_xmp(d, xmp.start, box_bytes(xmp));
}
