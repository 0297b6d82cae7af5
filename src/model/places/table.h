/* The layout of the table that vendor/gazetteer/compile.js writes. Private to model/places/.
 *
 * The file starts with an offset and a size for each section. Numbers are little-endian. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/places/gazetteer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the table is little-endian");

enum section {
    SECTION_ENTRIES, /* struct entry, by id */
    SECTION_SPOTS,   /* struct spot, by band of latitude and then from west to east */
    SECTION_BANDS,   /* uint32_t: the first spot of each band, and then the number of spots */
    SECTION_BORDERS, /* struct border */
    SECTION_CORNERS, /* struct point */
    SECTION_LAND,    /* a bit for each cell that has land, in rows from the south-west */
    SECTION_ZONES,   /* uint32_t: an offset into the texts */
    SECTION_TEXTS,   /* the names that are shown, each ending in a NUL */
    SECTION_KEYS,    /* each entry's names as they are searched, with a line break before each */
    SECTION_COUNT,
};

#define BANDS_PER_DEGREE 4
#define LAND_CELLS_PER_DEGREE 8
#define NO_ENTRY UINT32_MAX

struct point {
    float latitude;
    float longitude;
};

enum entry_kind { ENTRY_TOWN, ENTRY_REGION, ENTRY_COUNTRY };

struct entry {
    uint32_t id;
    uint32_t name;   /* an offset into the texts */
    uint32_t keys;   /* an offset into the keys, which end where the next entry's begin */
    uint32_t parent; /* the index of its region, or else of its country */
    uint32_t spot;   /* the index of its centre, or NO_ENTRY */
    uint32_t kind;
};

/* The centre of a town, or of a part of one. */
struct spot {
    struct point at;
    uint32_t entry; /* the index of the town, or of the city that it is a part of */
    uint32_t population;
    uint16_t zone;
    uint16_t country; /* as in the border that the spot lies within */
};

/* A polygon. Its rings follow each other, and each ends at its first corner. */
struct border {
    struct point south_west;
    struct point north_east;
    uint32_t first_corner;
    uint32_t corner_count;
    uint32_t entry; /* the index of the country, or NO_ENTRY */
    uint32_t country;
};

/* vendor/vendor.mk links the file in under this name. */
extern const uint32_t gazetteer_table[];

static inline const void *section_start(enum section section) {
    return (const char *)gazetteer_table + gazetteer_table[2 * (size_t)section];
}

static inline size_t section_size(enum section section) {
    return gazetteer_table[2 * (size_t)section + 1];
}

static inline const struct entry *entry_at(size_t index) {
    return (const struct entry *)section_start(SECTION_ENTRIES) + index;
}

static inline size_t entry_count(void) {
    return section_size(SECTION_ENTRIES) / sizeof(struct entry);
}

static inline const struct spot *spot_at(size_t index) {
    return (const struct spot *)section_start(SECTION_SPOTS) + index;
}

static inline const char *text_at(uint32_t offset) {
    return (const char *)section_start(SECTION_TEXTS) + offset;
}

struct named_place entry_to_named_place(const struct entry *entry);

/* Keeps the entries with the highest scores, the highest first, and each only once. */
#define RANKING_MAX 100
struct ranking {
    size_t most;
    size_t count;
    struct ranked {
        const struct entry *entry;
        double score;
    } items[RANKING_MAX];
};

void ranking_add(struct ranking *ranking, const struct entry *entry, double score);
size_t ranking_to_named_places(const struct ranking *ranking, struct named_place *found);
