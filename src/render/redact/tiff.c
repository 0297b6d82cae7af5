/* TIFF, as a file and as EXIF. Each directory is written anew in its place, with only the tags that
 * are listed here. What the others pointed to is never kept, and so is blank. */
#include <string.h>

#include "render/redact/formats.h"

enum {
    TAG_STRIP_OFFSETS = 273,
    TAG_STRIP_SIZES = 279,
    TAG_TILE_OFFSETS = 324,
    TAG_TILE_SIZES = 325,
    TAG_WHOLE_JPEG = 513,
    TAG_EXIF = 34665,
    TAG_PROFILE = 34675,
    TAG_INTEROPERABILITY = 40965,
};
enum { KEPT_TAGS_MAX = 96, ENTRY_MAX_BYTES = 20, PAGES_MAX = 1024, EXIF_VALUE_MAX_BYTES = 256 };

struct tags {
    uint16_t first;
    uint16_t last;
};

/* clang-format off */
static const struct tags picture_tags[] = {
    {254, 259}, {262, 266}, {273, 274}, {277, 284}, {290, 293}, {296, 297}, /* layout, orientation */
    {317, 317}, {320, 325}, {332, 332}, {338, 341}, {347, 347},             /* compression, tiles */
    {301, 301}, {318, 319}, {529, 532}, {TAG_PROFILE, TAG_PROFILE},         /* colour */
    {271, 272}, {306, 306}, {315, 315}, {33432, 33432},            /* camera, date, author, rights */
    {TAG_EXIF, TAG_EXIF}, {0},
};
static const struct tags exif_tags[] = {
    {36864, 36864}, {37121, 37121}, {40960, 40963}, {42240, 42240}, /* versions, colour, size */
    {36867, 36868}, {36880, 36882}, {37520, 37522},                 /* dates */
    {33434, 33434}, {33437, 33437}, {34850, 34850}, {34855, 34855}, /* exposure */
    {34864, 34866}, {37377, 37386}, {41486, 41488}, {41985, 41994},
    {42034, 42036},                                                 /* lens */
    {TAG_INTEROPERABILITY, TAG_INTEROPERABILITY}, {0},
};
static const struct tags interoperability_tags[] = {{1, 2}, {0}}; /* these tell Adobe RGB */
/* clang-format on */

struct tiff {
    struct plan *plan;
    uint64_t start; /* offsets count from here */
    uint64_t size;
    enum order order;
    size_t word_bytes; /* of an offset: 8 in a BigTIFF */
    bool is_file;
};

/* Where an entry's values are. */
struct values {
    uint64_t at;
    uint64_t count;
    size_t each_bytes; /* 0 if the entry makes no sense */
};

/* What a directory points to. */
struct directory {
    struct values offsets;
    struct values sizes;
    uint64_t inner; /* the next directory down, or 0 */
    uint64_t next;
};

static bool holds(const struct tiff *t, uint64_t at, uint64_t size) {
    return at <= t->size && size <= t->size - at;
}

static uint64_t number(const struct tiff *t, uint64_t at, size_t size) {
    return holds(t, at, size) ? plan_number(t->plan, t->start + at, size, t->order) : 0;
}

static bool is_listed(const struct tags *list, uint64_t tag) {
    while (list->first && (tag < list->first || tag > list->last)) list++;
    return list->first;
}

static struct values values_of(const struct tiff *t, uint64_t entry) {
    static const uint8_t type_bytes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    uint64_t type = number(t, entry + 2, 2);
    struct values v = {entry + 4 + t->word_bytes, number(t, entry + 4, t->word_bytes),
                       type < COUNT(type_bytes) ? type_bytes[type] : 0};
    if (v.count > t->size) return (struct values){0};
    if (v.count * v.each_bytes > t->word_bytes) v.at = number(t, v.at, t->word_bytes);
    return holds(t, v.at, v.count * v.each_bytes) ? v : (struct values){0};
}

static uint64_t value(const struct tiff *t, struct values v, uint64_t index) {
    return number(t, v.at + index * v.each_bytes, v.each_bytes);
}

/* A long value in EXIF is more likely a broken one, which may reach over anything. */
static bool keep_values(const struct tiff *t, uint64_t entry, struct directory *d) {
    uint64_t tag = number(t, entry, 2);
    struct values v = values_of(t, entry);
    uint64_t size = v.count * v.each_bytes;
    if (size == 0 || (!t->is_file && size > EXIF_VALUE_MAX_BYTES && tag != TAG_PROFILE))
        return false;
    if (size > t->word_bytes) plan_keep(t->plan, t->start + v.at, size);
    if (tag == TAG_STRIP_OFFSETS || tag == TAG_TILE_OFFSETS) d->offsets = v;
    if (tag == TAG_STRIP_SIZES || tag == TAG_TILE_SIZES) d->sizes = v;
    if (tag == TAG_EXIF || tag == TAG_INTEROPERABILITY) d->inner = value(t, v, 0);
    return true;
}

/* EXIF's second directory is a thumbnail, which can have EXIF of its own. So can a whole JPEG. */
static bool plan_directory(const struct tiff *t, uint64_t at, const struct tags *list,
                           struct directory *d) {
    size_t count_bytes = t->word_bytes == 8 ? 8 : 2;
    size_t entry_bytes = 4 + 2 * t->word_bytes;
    *d = (struct directory){0};
    if (at < 8 || !holds(t, at, count_bytes)) return false;
    uint64_t count =
        SMALLER(number(t, at, count_bytes), (t->size - at - count_bytes) / entry_bytes);
    uint64_t end = at + count_bytes + count * entry_bytes;

    uint8_t table[(KEPT_TAGS_MAX + 1) * ENTRY_MAX_BYTES];
    size_t size = count_bytes;
    size_t kept = 0;
    for (uint64_t entry = at + count_bytes; entry < end; entry += entry_bytes) {
        uint64_t tag = number(t, entry, 2);
        if (!plan_step(t->plan) || (t->is_file && tag == TAG_WHOLE_JPEG)) return false;
        if (kept == KEPT_TAGS_MAX || !is_listed(list, tag) || !keep_values(t, entry, d)) continue;
        size += source_copy(&t->plan->source, t->start + entry, table + size, entry_bytes);
        kept++;
    }
    if (t->is_file && list == picture_tags) d->next = number(t, end, t->word_bytes);
    put_number(table, count_bytes, t->order, kept);
    put_number(table + size, t->word_bytes, t->order, d->next);
    if (holds(t, end, t->word_bytes)) size += t->word_bytes;

    const uint8_t *old = source_peek(&t->plan->source, t->start + at, size);
    if (old && memcmp(old, table, size) == 0)
        plan_keep(t->plan, t->start + at, size);
    else
        plan_patch(t->plan, t->start + at, table, size);
    return true;
}

static bool plan_page(const struct tiff *t, uint64_t at, struct directory *page) {
    struct directory exif;
    struct directory interoperability;
    if (!plan_directory(t, at, picture_tags, page)) return false;
    if (plan_directory(t, page->inner, exif_tags, &exif))
        plan_directory(t, exif.inner, interoperability_tags, &interoperability);
    return true;
}

/* Returns the place of the first directory, or 0. */
static uint64_t plan_header(struct tiff *t) {
    if (PLAN_SAYS(t->plan, t->start, "II"))
        t->order = ORDER_LITTLE;
    else if (!PLAN_SAYS(t->plan, t->start, "MM"))
        return 0;
    t->word_bytes = number(t, 2, 2) == 43 ? 8 : 4;
    if (!holds(t, 0, 2 * t->word_bytes)) return 0;
    plan_keep(t->plan, t->start, 2 * t->word_bytes);
    return number(t, t->word_bytes, t->word_bytes);
}

void plan_exif(struct plan *p, uint64_t start, uint64_t end) {
    if (end - start >= 6 && PLAN_SAYS(p, start, "Exif\0")) {
        plan_keep(p, start, 6);
        start += 6;
    }
    struct tiff t = {.plan = p, .start = start, .size = end - start};
    struct directory page;
    plan_page(&t, plan_header(&t), &page);
}

void plan_exif_item(struct plan *p, uint64_t start, uint64_t end) {
    uint64_t distance = plan_number(p, start, 4, ORDER_BIG);
    if (end - start < 4 + distance) return;
    plan_keep(p, start, 4);
    bool has_name = distance == 6 && PLAN_SAYS(p, start + 4, "Exif\0");
    plan_exif(p, start + 4 + (has_name ? 0 : distance), end);
}

/* In batches, since the two lists may lie far apart. */
static bool keep_pixels(const struct tiff *t, const struct directory *page) {
    uint64_t count = page->offsets.count;
    for (uint64_t first = 0; first < count;) {
        uint64_t offsets[1024];
        size_t batch = (size_t)SMALLER(count - first, COUNT(offsets));
        for (size_t i = 0; i < batch; i++) offsets[i] = value(t, page->offsets, first + i);
        for (size_t i = 0; i < batch; i++, first++) {
            if (!plan_step(t->plan)) return false;
            plan_keep(t->plan, offsets[i], value(t, page->sizes, first));
        }
    }
    return count > 0 && count == page->sizes.count;
}

bool plan_tiff(struct plan *p) {
    struct tiff t = {.plan = p, .size = p->source.size, .is_file = true};
    struct directory page = {.next = plan_header(&t)};
    for (int i = 0; i < PAGES_MAX; i++) {
        if (!plan_page(&t, page.next, &page) || !keep_pixels(&t, &page)) return false;
        if (page.next == 0) return true;
    }
    return false;
}
