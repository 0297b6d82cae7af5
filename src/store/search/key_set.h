/* A set of photos, with a bit for each. The index divides the photos into blocks by their keys, and
 * works on one block at a time. A photo's offset is its position within its block. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* With this many, a stored set and its term fit into one cell of a database page. */
#define BLOCK_PHOTOS 7168

struct key_set {
    uint64_t bits[BLOCK_PHOTOS / 64];
};

static inline void key_set_put(struct key_set *set, size_t offset, bool is_member) {
    uint64_t bit = 1ULL << offset % 64;
    set->bits[offset / 64] = (set->bits[offset / 64] & ~bit) | (is_member ? bit : 0);
}

static inline bool key_set_has(const struct key_set *set, size_t offset) {
    return set->bits[offset / 64] >> offset % 64 & 1;
}

bool key_set_is_empty(const struct key_set *set);
void key_set_add(struct key_set *set, const struct key_set *other);
void key_set_keep(struct key_set *set, const struct key_set *other);
void key_set_remove(struct key_set *set, const struct key_set *other);

/* The members of a set, in ascending order. */
struct offsets {
    size_t count;
    uint16_t items[BLOCK_PHOTOS];
};
void key_set_list(const struct key_set *set, struct offsets *members);

/* A set as it is stored: its bits, or the list of its offsets if that is shorter. */
struct packed_set {
    size_t size;
    union {
        struct key_set whole;
        uint16_t offsets[sizeof(struct key_set) / sizeof(uint16_t)];
    } as;
};
void key_set_pack(const struct key_set *set, struct packed_set *packed);
void key_set_add_packed(struct key_set *set, const struct packed_set *packed);

/* Lists the members that the two have in common. */
void key_set_list_common(const struct key_set *set, const struct packed_set *packed,
                         struct offsets *members);

/* A set that spans blocks. It lives in an arena, and a zeroed struct is empty. */
struct library_set {
    struct key_set **blocks; /* NULL for one without members */
    size_t block_count;
};
void library_set_add(struct arena *a, struct library_set *set, int64_t key);
const struct key_set *library_set_block(const struct library_set *set, int64_t block); /* or NULL */
