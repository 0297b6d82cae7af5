/* Redacts TIFF files and blocks of EXIF, which have the same structure. Each directory is rewritten
 * in place with only the tags that are listed here. The values of the other tags, including the GPS
 * directory, are not kept and so are zeroed. */
#include <string.h>

#include "render/formats/tiff_directory.h"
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

struct tag_range {
    uint16_t first;
    uint16_t last;
};

/* clang-format off */
static const struct tag_range picture_tags[] = {
    {254, 259}, {262, 266}, {273, 274}, {277, 284}, {290, 293}, {296, 297}, /* layout, orientation */
    {317, 317}, {320, 325}, {332, 332}, {338, 341}, {347, 347},             /* compression, tiles */
    {301, 301}, {318, 319}, {529, 532}, {TAG_PROFILE, TAG_PROFILE},         /* colour */
    {271, 272}, {306, 306}, {315, 315}, {33432, 33432},            /* camera, date, author, rights */
    {TAG_EXIF, TAG_EXIF}, {0},
};
static const struct tag_range exif_tags[] = {
    {36864, 36864}, {37121, 37121}, {40960, 40963}, {42240, 42240}, /* versions, colour, size */
    {36867, 36868}, {36880, 36882}, {37520, 37522},                 /* dates */
    {33434, 33434}, {33437, 33437}, {34850, 34850}, {34855, 34855}, /* exposure */
    {34864, 34866}, {37377, 37386}, {41486, 41488}, {41985, 41994},
    {42034, 42036},                                                 /* lens */
    {TAG_INTEROPERABILITY, TAG_INTEROPERABILITY}, {0},
};
static const struct tag_range interoperability_tags[] = {{1, 2}, {0}}; /* these mark Adobe RGB */
/* clang-format on */

struct walk {
    struct plan *plan;
    struct tiff_data tiff;
    bool is_file; /* a whole TIFF file, as opposed to a block of EXIF */
};

/* What a directory points to. */
struct pointers {
    struct tiff_entry offsets; /* of its strips or tiles */
    struct tiff_entry sizes;
    uint64_t inner; /* its EXIF or interoperability directory, or 0 */
    uint64_t next;  /* the next page, or 0 */
};

static bool is_listed(const struct tag_range *list, uint16_t tag) {
    while (list->first && (tag < list->first || tag > list->last)) list++;
    return list->first;
}

/* Keeps the values of an entry, or returns false if the entry must be dropped. In EXIF, a long
 * value is most likely a damaged one, and its range might take in the location. */
static bool keep_values(const struct walk *w, struct tiff_entry e, struct pointers *found) {
    bool is_too_long = !w->is_file && e.size > EXIF_VALUE_MAX_BYTES && e.tag != TAG_PROFILE;
    if (e.size == 0 || is_too_long) return false;
    if (e.size > w->tiff.word_bytes) plan_keep(w->plan, w->tiff.start + e.values, e.size);
    if (e.tag == TAG_STRIP_OFFSETS || e.tag == TAG_TILE_OFFSETS) found->offsets = e;
    if (e.tag == TAG_STRIP_SIZES || e.tag == TAG_TILE_SIZES) found->sizes = e;
    if (e.tag == TAG_EXIF || e.tag == TAG_INTEROPERABILITY)
        found->inner = tiff_value(&w->tiff, e, 0);
    return true;
}

/* Rewrites the directory at `at` with only the tags in `list`. An embedded JPEG can have EXIF of
 * its own. So the link to EXIF's second directory, the thumbnail, is cut, and a TIFF file that
 * holds a whole JPEG is refused. */
static bool plan_directory(const struct walk *w, uint64_t at, const struct tag_range *list,
                           struct pointers *found) {
    const struct tiff_data *t = &w->tiff;
    struct tiff_directory directory = tiff_directory_at(t, at);
    *found = (struct pointers){0};
    if (!directory.at) return false;

    uint8_t table[(KEPT_TAGS_MAX + 1) * ENTRY_MAX_BYTES];
    size_t count_bytes = directory.entries - at;
    size_t size = count_bytes;
    size_t kept = 0;
    for (uint64_t i = 0; i < directory.count; i++) {
        struct tiff_entry e = tiff_entry_at(t, directory, i);
        if (!plan_step(w->plan) || (w->is_file && e.tag == TAG_WHOLE_JPEG)) return false;
        if (kept == KEPT_TAGS_MAX || !is_listed(list, e.tag) || !keep_values(w, e, found)) continue;
        size += source_copy(t->source, t->start + e.at, table + size, tiff_entry_bytes(t));
        kept++;
    }
    if (w->is_file && list == picture_tags) found->next = tiff_next_directory(t, directory);
    put_number(table, count_bytes, t->order, kept);
    put_number(table + size, t->word_bytes, t->order, found->next);
    if (tiff_contains(t, directory.end, t->word_bytes)) size += t->word_bytes;

    const uint8_t *old = source_peek(t->source, t->start + at, size);
    if (old && memcmp(old, table, size) == 0)
        plan_keep(w->plan, t->start + at, size);
    else
        plan_patch(w->plan, t->start + at, table, size);
    return true;
}

static bool plan_page(const struct walk *w, uint64_t at, struct pointers *page) {
    struct pointers exif;
    struct pointers interoperability;
    if (!plan_directory(w, at, picture_tags, page)) return false;
    if (plan_directory(w, page->inner, exif_tags, &exif))
        plan_directory(w, exif.inner, interoperability_tags, &interoperability);
    return true;
}

static bool plan_header(struct walk *w, uint64_t start, uint64_t end) {
    if (!tiff_open(&w->tiff, &w->plan->source, start, end - start)) return false;
    plan_keep(w->plan, start, 2 * w->tiff.word_bytes);
    return true;
}

void plan_exif(struct plan *p, uint64_t start, uint64_t end) {
    if (end - start >= 6 && PLAN_SAYS(p, start, "Exif\0")) {
        plan_keep(p, start, 6);
        start += 6;
    }
    struct walk w = {.plan = p};
    struct pointers page;
    if (plan_header(&w, start, end)) plan_page(&w, w.tiff.first_directory, &page);
}

void plan_exif_item(struct plan *p, uint64_t start, uint64_t end) {
    uint64_t distance = plan_number(p, start, 4, ORDER_BIG);
    if (end - start < 4 + distance) return;
    plan_keep(p, start, 4);
    bool has_name = distance == 6 && PLAN_SAYS(p, start + 4, "Exif\0");
    plan_exif(p, start + 4 + (has_name ? 0 : distance), end);
}

/* Keeps the strips or tiles of a page. Their offsets are read in batches, because the list of
 * offsets and the list of sizes may lie too far apart to share the source's window. */
static bool keep_pixels(const struct walk *w, const struct pointers *page) {
    uint64_t count = page->offsets.count;
    for (uint64_t first = 0; first < count;) {
        uint64_t offsets[1024];
        size_t batch = (size_t)SMALLER(count - first, COUNT(offsets));
        for (size_t i = 0; i < batch; i++)
            offsets[i] = tiff_value(&w->tiff, page->offsets, first + i);
        for (size_t i = 0; i < batch; i++, first++) {
            if (!plan_step(w->plan)) return false;
            plan_keep(w->plan, offsets[i], tiff_value(&w->tiff, page->sizes, first));
        }
    }
    return count > 0 && count == page->sizes.count;
}

bool plan_tiff(struct plan *p) {
    struct walk w = {.plan = p, .is_file = true};
    if (!plan_header(&w, 0, p->source.size)) return false;
    struct pointers page = {.next = w.tiff.first_directory};
    for (int i = 0; i < PAGES_MAX; i++) {
        if (!plan_page(&w, page.next, &page) || !keep_pixels(&w, &page)) return false;
        if (page.next == 0) return true;
    }
    return false;
}
