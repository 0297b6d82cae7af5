#include "render/formats/heif_meta.h"

#include <string.h>

#include "base/text.h"
#include "render/formats/box.h"

enum { VERSION_BYTES = 4, COUNT_BYTES = 2 };

/* Finds a box that is complete, is long enough for a version field, and has a 32-bit size, which
 * can be rewritten. */
static bool find_box(struct box parent, const char *type, struct box *box) {
    *box = box_find(parent, type);
    return box_bytes(*box) >= VERSION_BYTES && !box->is_cut &&
           box->start - box->header == BOX_HEADER_BYTES;
}

static bool find_child(struct source *meta, const char *type, struct box *box) {
    return find_box(box_skip(box_of_source(meta), VERSION_BYTES), type, box);
}

/* Item ids have 2 bytes in version 0 of a box, and 4 in later ones. */
static size_t id_bytes_in(struct box box) {
    return box_number(box, 0, 1) == 0 ? 2 : 4;
}

/* The `pitm` box holds the id of the primary image. */
static bool find_primary(struct source *meta, struct box *pitm) {
    return find_child(meta, "pitm", pitm) && box_bytes(*pitm) >= VERSION_BYTES + id_bytes_in(*pitm);
}

static uint32_t primary_in(struct box pitm) {
    return (uint32_t)box_number(pitm, VERSION_BYTES, id_bytes_in(pitm));
}

/* Each entry of `iref` is a box with an item's id, a count, and the ids of that many targets. */
struct references {
    uint8_t *meta;
    size_t id_bytes;
    uint32_t primary;
    uint32_t tiles;
};

static size_t target_count(const struct references *r, struct box entry) {
    size_t stated = box_number(entry, r->id_bytes, COUNT_BYTES);
    return SMALLER(stated, box_bytes(box_skip(entry, r->id_bytes + COUNT_BYTES)) / r->id_bytes);
}

static bool targets_primary(const struct references *r, struct box entry) {
    struct box targets = box_skip(entry, r->id_bytes + COUNT_BYTES);
    size_t count = target_count(r, entry);
    for (size_t i = 0; i < count; i++) {
        if (box_number(targets, i * r->id_bytes, r->id_bytes) == r->primary) return true;
    }
    return false;
}

/* Writes what is kept of an entry to `to`, which is not past its start, and returns its size. */
static size_t keep_entry(struct references *r, struct box entry, uint8_t *to) {
    const char *type = entry.type;
    uint64_t item = box_number(entry, 0, r->id_bytes);
    if (text_equal(type, "dimg") && target_count(r, entry) > 0 && item == r->primary)
        r->tiles = (uint32_t)target_count(r, entry);
    if (!text_equal(type, "auxl") && !text_equal(type, "cdsc") && !text_equal(type, "thmb")) {
        memmove(to, r->meta + entry.header, entry.end - entry.header);
        return entry.end - entry.header;
    }
    if (!targets_primary(r, entry)) return 0;

    size_t size = BOX_HEADER_BYTES + COUNT_BYTES + 2 * r->id_bytes;
    put_number(to, 4, ORDER_BIG, size);
    memcpy(to + 4, type, 4);
    put_number(to + BOX_HEADER_BYTES, r->id_bytes, ORDER_BIG, item);
    put_number(to + BOX_HEADER_BYTES + r->id_bytes, COUNT_BYTES, ORDER_BIG, 1);
    put_number(to + size - r->id_bytes, r->id_bytes, ORDER_BIG, r->primary);
    return size;
}

/* `meta` must keep its size, since offsets in the file count past it. The bytes that `iref` gives
 * up may be too few for a box of their own, so they become padding at the end of `pitm`. */
static void move_slack(uint8_t *meta, struct box iref, size_t slack, struct box pitm) {
    size_t kept_end = iref.end - slack;
    put_number(meta + iref.header, 4, ORDER_BIG, kept_end - iref.header);
    put_number(meta + pitm.header, 4, ORDER_BIG, pitm.end + slack - pitm.header);
    if (pitm.start < iref.start) {
        memmove(meta + pitm.end + slack, meta + pitm.end, kept_end - pitm.end);
        memset(meta + pitm.end, 0, slack);
    } else {
        memmove(meta + kept_end, meta + iref.end, pitm.end - iref.end);
        memset(meta + pitm.end - slack, 0, slack);
    }
}

uint32_t heif_trim_references(uint8_t *meta, size_t size) {
    struct source source;
    source_init_memory(&source, meta, size);
    struct box pitm;
    struct box iref;
    if (!find_primary(&source, &pitm) || !find_child(&source, "iref", &iref)) return 1;
    struct references r = {
        .meta = meta, .id_bytes = id_bytes_in(iref), .primary = primary_in(pitm), .tiles = 1};

    struct box entries = box_skip(iref, VERSION_BYTES);
    size_t from = entries.start;
    size_t to = from;
    for (struct box entry; box_next(&entries, &entry) && !entry.is_cut; from = entry.end) {
        to += keep_entry(&r, entry, meta + to);
    }
    memmove(meta + to, meta + from, iref.end - from);
    move_slack(meta, iref, from - to, pitm);
    return r.tiles;
}

/* `ipco` holds properties, numbered from 1. For each item, `ipma` holds its id, a count, and a list
 * of that many numbers, whose top bit is a flag. */
enum property {
    OTHER,
    SIZE,
    CROP,
    MIRROR_Y,
    MIRROR_X,
    ROTATE_0,
    ROTATE_90,
    ROTATE_180,
    ROTATE_270
};
struct properties {
    uint8_t *meta;
    struct source source; /* reads `meta` */
    struct box ipma;
    size_t number_bytes;
    uint8_t kinds[1 << 15]; /* the enum property of each number */
};

/* The property numbers of one item. */
struct list {
    uint32_t item;
    uint8_t *start;
    uint8_t *end;
};

static enum property property_in(struct box box) {
    if (box_bytes(box) == 0) return OTHER;
    uint8_t first = (uint8_t)box_number(box, 0, 1);
    if (text_equal(box.type, "ispe")) return SIZE;
    if (text_equal(box.type, "clap")) return CROP;
    if (text_equal(box.type, "imir")) return MIRROR_Y + (first & 1);
    if (text_equal(box.type, "irot")) return ROTATE_0 + (first & 3);
    return OTHER;
}

static bool find_properties(uint8_t *meta, size_t size, struct properties *p) {
    p->meta = meta;
    source_init_memory(&p->source, meta, size);
    struct box iprp;
    struct box ipco;
    if (!find_child(&p->source, "iprp", &iprp) || !find_box(iprp, "ipco", &ipco) ||
        !find_box(iprp, "ipma", &p->ipma)) {
        return false;
    }
    p->number_bytes = box_number(p->ipma, 0, VERSION_BYTES) & 1 ? 2 : 1;
    memset(p->kinds, OTHER, sizeof p->kinds);
    struct box property;
    for (size_t i = 1; i < COUNT(p->kinds) && box_next(&ipco, &property) && !property.is_cut; i++) {
        p->kinds[i] = (uint8_t)property_in(property);
    }
    return true;
}

static enum property property_at(const struct properties *p, const uint8_t *number) {
    uint32_t mask = p->number_bytes == 2 ? 0x7fff : 0x7f;
    return p->kinds[big_endian(number, p->number_bytes) & mask];
}

/* Advances `list` to the next item of `ipma`. Start with a zeroed struct. */
static bool next_list(const struct properties *p, struct list *list) {
    enum { ITEM_COUNT_BYTES = 4 };
    uint8_t *lists = p->meta + p->ipma.start;
    size_t size = box_bytes(p->ipma);
    size_t id_bytes = id_bytes_in(p->ipma);
    size_t id_at = list->end ? (size_t)(list->end - lists) : VERSION_BYTES + ITEM_COUNT_BYTES;
    size_t start = id_at + id_bytes + 1;
    if (start > size) return false;
    size_t end = start + lists[start - 1] * p->number_bytes;
    if (end > size) return false;
    *list = (struct list){big_endian(lists + id_at, id_bytes), lists + start, lists + end};
    return true;
}

void heif_put_sizes_first(uint8_t *meta, size_t size) {
    struct properties p;
    if (!find_properties(meta, size, &p)) return;
    for (struct list list = {0}; next_list(&p, &list);) {
        for (uint8_t *at = list.start; at < list.end; at += p.number_bytes) {
            if (property_at(&p, at) != SIZE) continue;
            uint32_t number = big_endian(at, p.number_bytes);
            memmove(list.start + p.number_bytes, list.start, (size_t)(at - list.start));
            put_number(list.start, p.number_bytes, ORDER_BIG, number);
        }
    }
}

/* Combines an item's rotations and mirrorings into `sum`. Returns false if it has none, or if one
 * comes before a crop. */
static bool combine_orientations(const struct properties *p, struct list list,
                                 struct orientation *sum) {
    /* The EXIF orientation that each property equals. HEIF's angles are anticlockwise. */
    static const unsigned steps[] = {[MIRROR_Y] = 4,  [MIRROR_X] = 2,   [ROTATE_0] = 1,
                                     [ROTATE_90] = 8, [ROTATE_180] = 3, [ROTATE_270] = 6};
    bool has_any = false;
    for (const uint8_t *at = list.start; at < list.end; at += p->number_bytes) {
        enum property property = property_at(p, at);
        if (property == CROP && has_any) return false;
        if (!steps[property]) continue;
        *sum = orientation_then(*sum, orientation_from_exif(steps[property]));
        has_any = true;
    }
    return has_any;
}

/* Removes the rotations and mirrorings from a list. The number 0 means "no property", and libheif
 * stops reading there, so the rest move up and the zeros go last. */
static void remove_orientations(const struct properties *p, struct list list) {
    uint8_t *to = list.start;
    for (const uint8_t *from = list.start; from < list.end; from += p->number_bytes) {
        if (property_at(p, from) >= MIRROR_Y) continue;
        memmove(to, from, p->number_bytes);
        to += p->number_bytes;
    }
    memset(to, 0, (size_t)(list.end - to));
}

struct orientation heif_extract_orientation(uint8_t *meta, size_t size) {
    struct properties p;
    struct box pitm;
    if (!find_properties(meta, size, &p) || !find_primary(&p.source, &pitm)) return UPRIGHT;
    struct list primary = {0};
    do {
        if (!next_list(&p, &primary)) return UPRIGHT;
    } while (primary.item != primary_in(pitm));
    struct orientation sum = UPRIGHT;
    if (!combine_orientations(&p, primary, &sum)) return UPRIGHT;

    /* Every item loses them, so that an alpha plane still matches the primary image. */
    for (struct list list = {0}; next_list(&p, &list);) remove_orientations(&p, list);
    return sum;
}
