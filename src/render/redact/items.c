/* Redacts the items of a HEIF file: its images, tiles, EXIF and XMP. The `iinf` box gives the type
 * of each item, and `iloc` its place in the file. */
#include "render/redact/formats.h"

#define PICTURE_TYPES "hvc1,lhv1,av01,avc1,grid,iden,iovl,tmap"
#define ZEROED_TYPE "veil"                  /* a made-up type, which readers ignore */
#define TEXT_TYPES "mime,uri ," ZEROED_TYPE /* XMP, makers' data, and items redacted earlier */

enum { ITEMS_MAX = 8192 };
enum { IN_FILE, IN_IDAT };

struct items {
    struct plan *plan;
    struct box idat;
    bool is_hevc; /* if so, a JPEG item is only a preview, and is zeroed since it may hold EXIF */
    size_t count;
    struct item {
        uint32_t id;
        bool is_exif;
    } kept[ITEMS_MAX];

    /* The sizes of the numbers in `iloc`. */
    size_t id_bytes, method_bytes, base_bytes, index_bytes, offset_bytes, length_bytes;
};

/* Reads a number from the start of `box`, and advances past it. */
static uint64_t take(struct box *box, size_t size) {
    uint64_t number = box_number(*box, 0, size);
    *box = box_skip(*box, size);
    return number;
}

/* Lists the items to keep, and gives ZEROED_TYPE to those that will be zeroed. Returns false if an
 * item's type is unknown. */
static bool read_types(struct items *items, struct box iinf) {
    struct plan *p = items->plan;
    size_t count_bytes = take(&iinf, 4) >> 24 == 0 ? 2 : 4;
    take(&iinf, count_bytes);
    for (struct box infe; box_next(&iinf, &infe);) {
        uint64_t version = take(&infe, 4) >> 24;
        uint32_t id = (uint32_t)take(&infe, version == 2 ? 2 : 4);
        take(&infe, 2);
        if (!plan_step(p) || version < 2 || box_bytes(infe) < 4) return false;

        bool is_exif = PLAN_SAYS(p, infe.start, "Exif");
        if (plan_says_one_of(p, infe.start, items->is_hevc ? TEXT_TYPES ",jpeg" : TEXT_TYPES))
            plan_patch(p, infe.start, ZEROED_TYPE, 4);
        else if (items->count < ITEMS_MAX &&
                 (is_exif || plan_says_one_of(p, infe.start, PICTURE_TYPES)))
            items->kept[items->count++] = (struct item){id, is_exif};
        else
            return false;
    }
    return true;
}

static const struct item *find(struct items *items, uint64_t id) {
    items->plan->steps_left -= (int64_t)items->count / 64;
    for (size_t i = 0; i < items->count; i++) {
        if (items->kept[i].id == id) return &items->kept[i];
    }
    return NULL;
}

/* Reads one item's entry from `iloc`, and keeps the item's data if read_types listed it. An extent
 * of length 0 is refused: it means "all of the data", which would include the metadata. */
static bool plan_item(struct items *items, struct box *iloc) {
    struct plan *p = items->plan;
    const struct item *item = find(items, take(iloc, items->id_bytes));
    uint64_t method = take(iloc, items->method_bytes) & 15;
    bool is_elsewhere = take(iloc, 2) != 0 || method > IN_IDAT;
    struct box file = box_of_source(&p->source);
    struct box base =
        box_skip(method == IN_FILE ? file : items->idat, take(iloc, items->base_bytes));
    uint64_t extents = take(iloc, 2);

    for (uint64_t i = 0; i < extents; i++) {
        take(iloc, items->index_bytes);
        struct box data = box_skip(base, take(iloc, items->offset_bytes));
        uint64_t length = take(iloc, items->length_bytes);
        if (!plan_step(p)) return false;
        if (!item) continue;
        if (is_elsewhere || length == 0 || length > box_bytes(data)) return false;
        if (!item->is_exif)
            plan_keep(p, data.start, length);
        else if (extents == 1)
            plan_exif_item(p, data.start, data.start + length);
    }
    return true;
}

bool plan_items(struct plan *p, struct box meta) {
    struct items items = {.plan = p, .idat = box_find(meta, "idat")};
    items.is_hevc = box_exists(box_find(meta, "iprp/ipco/hvcC"));
    struct box iloc = box_find(meta, "iloc");
    uint64_t version = take(&iloc, 4) >> 24;
    uint64_t sizes = take(&iloc, 2);
    items.id_bytes = version < 2 ? 2 : 4;
    items.method_bytes = version > 0 ? 2 : 0;
    items.offset_bytes = sizes >> 12;
    items.length_bytes = sizes >> 8 & 15;
    items.base_bytes = sizes >> 4 & 15;
    items.index_bytes = version > 0 ? sizes & 15 : 0;
    if (version > 2 || !read_types(&items, box_find(meta, "iinf"))) return false;

    for (uint64_t left = take(&iloc, items.id_bytes); left > 0; left--) {
        if (iloc.start == iloc.end || !plan_step(p) || !plan_item(&items, &iloc)) return false;
    }
    return true;
}
