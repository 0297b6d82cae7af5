#include "render/formats/tiff_directory.h"

#include <string.h>

enum { HEADER_BYTES = 8, VERSION_BIGTIFF = 43 };

bool tiff_contains(const struct tiff_data *t, uint64_t at, uint64_t size) {
    return at <= t->size && size <= t->size - at;
}

static uint64_t number_at(const struct tiff_data *t, uint64_t at, size_t size) {
    if (!tiff_contains(t, at, size)) return 0;
    const uint8_t *bytes = source_peek(t->source, t->start + at, size);
    return bytes ? get_number(bytes, size, t->order) : 0;
}

bool tiff_open(struct tiff_data *t, struct source *source, uint64_t start, uint64_t size) {
    const uint8_t *mark = source_peek(source, start, 2);
    if (!mark || (memcmp(mark, "II", 2) != 0 && memcmp(mark, "MM", 2) != 0)) return false;
    *t = (struct tiff_data){.source = source, .start = start, .size = size};
    t->order = mark[0] == 'M' ? ORDER_BIG : ORDER_LITTLE;
    t->version = (uint16_t)number_at(t, 2, 2);
    t->word_bytes = t->version == VERSION_BIGTIFF ? 8 : 4;
    t->first_directory = number_at(t, t->word_bytes, t->word_bytes);
    return tiff_contains(t, 0, 2 * t->word_bytes);
}

/* An entry is a tag and a type of two bytes each, then a word for the count, and a word for the
 * values or their offset. */
size_t tiff_entry_bytes(const struct tiff_data *t) {
    return 4 + 2 * t->word_bytes;
}

struct tiff_directory tiff_directory_at(const struct tiff_data *t, uint64_t at) {
    size_t count_bytes = t->word_bytes == 8 ? 8 : 2;
    if (at < HEADER_BYTES || !tiff_contains(t, at, count_bytes)) return (struct tiff_directory){0};
    uint64_t entries = at + count_bytes;
    uint64_t stated = number_at(t, at, count_bytes);
    uint64_t count = SMALLER(stated, (t->size - entries) / tiff_entry_bytes(t));
    return (struct tiff_directory){at, entries, count, entries + count * tiff_entry_bytes(t)};
}

uint64_t tiff_next_directory(const struct tiff_data *t, struct tiff_directory directory) {
    return directory.at ? number_at(t, directory.end, t->word_bytes) : 0;
}

struct tiff_entry tiff_entry_at(const struct tiff_data *t, struct tiff_directory directory,
                                uint64_t index) {
    static const uint8_t type_bytes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    uint64_t at = directory.entries + index * tiff_entry_bytes(t);
    struct tiff_entry e = {.at = at, .tag = (uint16_t)number_at(t, at, 2)};
    uint64_t type = number_at(t, at + 2, 2);
    e.unit_bytes = type < COUNT(type_bytes) ? type_bytes[type] : 0;
    e.count = number_at(t, at + 4, t->word_bytes);
    e.values = at + 4 + t->word_bytes;

    /* Capping the count keeps the product from overflowing, and still too large to fit. */
    uint64_t size = SMALLER(e.count, t->size + 1) * e.unit_bytes;
    if (size > t->word_bytes) e.values = number_at(t, e.values, t->word_bytes);
    if (tiff_contains(t, e.values, size)) e.size = size;
    return e;
}

struct tiff_entry tiff_find(const struct tiff_data *t, uint64_t directory, uint16_t tag) {
    struct tiff_directory d = tiff_directory_at(t, directory);
    for (uint64_t i = 0; i < SMALLER(d.count, TIFF_ENTRIES_MAX); i++) {
        struct tiff_entry entry = tiff_entry_at(t, d, i);
        if (entry.tag == tag) return entry;
    }
    return (struct tiff_entry){0};
}

uint64_t tiff_value(const struct tiff_data *t, struct tiff_entry entry, uint64_t index) {
    if (index >= entry.count) return 0;
    return number_at(t, entry.values + index * entry.unit_bytes, entry.unit_bytes);
}
