#include "render/formats/heif_boxes.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"

enum { HEAD_BYTES = 8, VERSION_BYTES = 4, COUNT_BYTES = 2 };

/* A box that lies wholly in memory. */
struct span {
    struct heif_box box;
    uint8_t *start;
    uint8_t *contents;
    uint8_t *end;
};

/* An entry of `iref` holds an item's id, a count, and the ids of that many targets. */
struct references {
    size_t id_bytes;
    uint32_t primary;
    uint32_t tiles;
};

bool heif_box_parse(const uint8_t *bytes, uint64_t room, struct heif_box *box) {
    if (room < HEAD_BYTES) return false;
    *box = (struct heif_box){.head_size = HEAD_BYTES, .size = big_endian(bytes, 4)};
    memcpy(box->type, bytes + 4, 4);
    if (box->size == 0) {
        box->size = room;
    } else if (box->size == 1) {
        if (room < HEIF_BOX_HEAD_MAX_BYTES) return false;
        box->head_size = HEIF_BOX_HEAD_MAX_BYTES;
        box->size = get_number(bytes + 8, 8, ORDER_BIG);
    }
    return box->size >= box->head_size;
}

static bool span_at(uint8_t *at, const uint8_t *end, struct span *span) {
    size_t room = (size_t)(end - at);
    if (!heif_box_parse(at, room, &span->box) || span->box.size > room) return false;
    span->start = at;
    span->contents = at + span->box.head_size;
    span->end = at + span->box.size;
    return true;
}

/* Finds a box that has room for a version, and whose size can be rewritten. */
static bool find_box(uint8_t *start, const uint8_t *end, const char *type, struct span *child) {
    for (uint8_t *at = start; span_at(at, end, child); at = child->end) {
        if (text_equal(child->box.type, type)) {
            return child->box.head_size == HEAD_BYTES &&
                   child->end - child->contents >= VERSION_BYTES;
        }
    }
    return false;
}

static bool find_child(uint8_t *meta, size_t size, const char *type, struct span *child) {
    return size >= VERSION_BYTES && find_box(meta + VERSION_BYTES, meta + size, type, child);
}

static size_t id_bytes_in(const struct span *box) {
    return box->contents[0] == 0 ? 2 : 4;
}

static bool find_primary(uint8_t *meta, size_t size, struct span *pitm) {
    return find_child(meta, size, "pitm", pitm) &&
           pitm->box.size >= HEAD_BYTES + VERSION_BYTES + id_bytes_in(pitm);
}

static uint32_t primary_in(const struct span *pitm) {
    return big_endian(pitm->contents + VERSION_BYTES, id_bytes_in(pitm));
}

static size_t target_count(const struct references *r, const struct span *entry) {
    size_t size = (size_t)(entry->end - entry->contents);
    if (size < r->id_bytes + COUNT_BYTES) return 0;
    size_t stated = big_endian(entry->contents + r->id_bytes, COUNT_BYTES);
    return SMALLER(stated, (size - r->id_bytes - COUNT_BYTES) / r->id_bytes);
}

static bool targets_primary(const struct references *r, const struct span *entry) {
    for (size_t i = 0; i < target_count(r, entry); i++) {
        const uint8_t *target = entry->contents + COUNT_BYTES + (1 + i) * r->id_bytes;
        if (big_endian(target, r->id_bytes) == r->primary) return true;
    }
    return false;
}

/* Writes what is kept of an entry to `to`, which is not past its start, and returns its size. */
static size_t keep_entry(struct references *r, const struct span *entry, uint8_t *to) {
    const char *type = entry->box.type;
    if (text_equal(type, "dimg") && target_count(r, entry) > 0 &&
        big_endian(entry->contents, r->id_bytes) == r->primary) {
        r->tiles = (uint32_t)target_count(r, entry);
    }
    if (!text_equal(type, "auxl") && !text_equal(type, "cdsc") && !text_equal(type, "thmb")) {
        memmove(to, entry->start, entry->box.size);
        return entry->box.size;
    }
    if (!targets_primary(r, entry)) return 0;

    uint32_t item = big_endian(entry->contents, r->id_bytes);
    size_t size = HEAD_BYTES + COUNT_BYTES + 2 * r->id_bytes;
    put_number(to, 4, ORDER_BIG, size);
    memcpy(to + 4, type, 4);
    put_number(to + HEAD_BYTES, r->id_bytes, ORDER_BIG, item);
    put_number(to + HEAD_BYTES + r->id_bytes, COUNT_BYTES, ORDER_BIG, 1);
    put_number(to + size - r->id_bytes, r->id_bytes, ORDER_BIG, r->primary);
    return size;
}

/* `meta` must keep its size, since offsets in the file count past it. The bytes that `iref` gives
 * up may be too few for a box of their own, so they become padding at the end of `pitm`. */
static void move_slack(const struct span *iref, size_t slack, const struct span *pitm) {
    uint8_t *kept_end = iref->end - slack;
    put_number(iref->start, 4, ORDER_BIG, iref->box.size - slack);
    put_number(pitm->start, 4, ORDER_BIG, pitm->box.size + slack);
    if (pitm->start < iref->start) {
        memmove(pitm->end + slack, pitm->end, (size_t)(kept_end - pitm->end));
        memset(pitm->end, 0, slack);
    } else {
        memmove(kept_end, iref->end, (size_t)(pitm->end - iref->end));
        memset(pitm->end - slack, 0, slack);
    }
}

uint32_t heif_trim_references(uint8_t *meta, size_t size) {
    struct span pitm;
    struct span iref;
    if (!find_primary(meta, size, &pitm) || !find_child(meta, size, "iref", &iref)) return 1;
    struct references r = {
        .id_bytes = id_bytes_in(&iref),
        .primary = primary_in(&pitm),
        .tiles = 1,
    };

    uint8_t *from = iref.contents + VERSION_BYTES;
    uint8_t *to = from;
    for (struct span entry; span_at(from, iref.end, &entry); from = entry.end) {
        to += keep_entry(&r, &entry, to);
    }
    memmove(to, from, (size_t)(iref.end - from));
    move_slack(&iref, (size_t)(from - to), &pitm);
    return r.tiles;
}

/* `ipco` holds properties, numbered from 1. For each item, `ipma` holds its id, a count, and a list
 * of that many numbers, whose top bit is a flag. */
enum property { OTHER, SIZE, CROP, MIRROR_Y, MIRROR_X, TURN_0, TURN_90, TURN_180, TURN_270 };
struct properties {
    struct span ipma;
    size_t number_bytes;
    uint8_t kinds[1 << 15]; /* by number */
};
struct list {
    uint32_t item;
    uint8_t *start;
    uint8_t *end;
};

static enum property property_in(const struct span *span) {
    if (span->contents == span->end) return OTHER;
    if (text_equal(span->box.type, "ispe")) return SIZE;
    if (text_equal(span->box.type, "clap")) return CROP;
    if (text_equal(span->box.type, "imir")) return MIRROR_Y + (span->contents[0] & 1);
    if (text_equal(span->box.type, "irot")) return TURN_0 + (span->contents[0] & 3);
    return OTHER;
}

static bool find_properties(uint8_t *meta, size_t size, struct properties *p) {
    struct span iprp;
    struct span ipco;
    if (!find_child(meta, size, "iprp", &iprp) ||
        !find_box(iprp.contents, iprp.end, "ipco", &ipco) ||
        !find_box(iprp.contents, iprp.end, "ipma", &p->ipma)) {
        return false;
    }
    p->number_bytes = p->ipma.contents[VERSION_BYTES - 1] & 1 ? 2 : 1;
    memset(p->kinds, OTHER, sizeof p->kinds);
    struct span property = {.end = ipco.contents};
    for (size_t i = 1; i < COUNT(p->kinds) && span_at(property.end, ipco.end, &property); i++) {
        p->kinds[i] = (uint8_t)property_in(&property);
    }
    return true;
}

static enum property property_at(const struct properties *p, const uint8_t *number) {
    uint32_t mask = p->number_bytes == 2 ? 0x7fff : 0x7f;
    return p->kinds[big_endian(number, p->number_bytes) & mask];
}

/* Start with a list of zeros. */
static bool next_list(const struct properties *p, struct list *list) {
    enum { ITEM_COUNT_BYTES = 4 };
    uint8_t *lists = p->ipma.contents;
    size_t size = (size_t)(p->ipma.end - lists);
    size_t id_bytes = id_bytes_in(&p->ipma);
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

/* False unless it has turns or mirrors, and they come after any crop. */
static bool add_up_turns(const struct properties *p, struct list list, struct orientation *sum) {
    /* As EXIF numbers them. HEIF's angles are anticlockwise. */
    static const unsigned steps[] = {[MIRROR_Y] = 4, [MIRROR_X] = 2, [TURN_0] = 1,
                                     [TURN_90] = 8,  [TURN_180] = 3, [TURN_270] = 6};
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

/* The number 0 is no property. libheif reads no further than that, so the zeros go last. */
static void drop_turns(const struct properties *p, struct list list) {
    uint8_t *to = list.start;
    for (const uint8_t *from = list.start; from < list.end; from += p->number_bytes) {
        if (property_at(p, from) >= MIRROR_Y) continue;
        memmove(to, from, p->number_bytes);
        to += p->number_bytes;
    }
    memset(to, 0, (size_t)(list.end - to));
}

struct orientation heif_take_turns(uint8_t *meta, size_t size) {
    struct properties p;
    struct span pitm;
    if (!find_primary(meta, size, &pitm) || !find_properties(meta, size, &p)) return UPRIGHT;
    struct list primary = {0};
    do {
        if (!next_list(&p, &primary)) return UPRIGHT;
    } while (primary.item != primary_in(&pitm));
    struct orientation sum = UPRIGHT;
    if (!add_up_turns(&p, primary, &sum)) return UPRIGHT;

    for (struct list list = {0}; next_list(&p, &list);) drop_turns(&p, list); /* alpha's too */
    return sum;
}
