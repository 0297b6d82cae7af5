#include "store/search/key_set.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "sets are stored little-endian");

bool key_set_is_empty(const struct key_set *set) {
    for (size_t i = 0; i < COUNT(set->bits); i++) {
        if (set->bits[i]) return false;
    }
    return true;
}

void key_set_add(struct key_set *set, const struct key_set *other) {
    for (size_t i = 0; i < COUNT(set->bits); i++) set->bits[i] |= other->bits[i];
}

void key_set_keep(struct key_set *set, const struct key_set *other) {
    for (size_t i = 0; i < COUNT(set->bits); i++) set->bits[i] &= other->bits[i];
}

void key_set_remove(struct key_set *set, const struct key_set *other) {
    for (size_t i = 0; i < COUNT(set->bits); i++) set->bits[i] &= ~other->bits[i];
}

void key_set_list(const struct key_set *set, struct offsets *members) {
    size_t count = 0;
    for (size_t i = 0; i < COUNT(set->bits); i++) {
        for (uint64_t rest = set->bits[i]; rest; rest &= rest - 1) {
            members->items[count++] = (uint16_t)(i * 64 + (size_t)__builtin_ctzll(rest));
        }
    }
    members->count = count;
}

static bool is_whole(const struct packed_set *packed) {
    return packed->size == sizeof packed->as.whole;
}

void key_set_pack(const struct key_set *set, struct packed_set *packed) {
    struct offsets members;
    key_set_list(set, &members);
    packed->size = SMALLER(members.count * sizeof *members.items, sizeof *set);
    memcpy(&packed->as, is_whole(packed) ? (const void *)set : members.items, packed->size);
}

/* Here and below, an offset is checked because a damaged database could hold any. */
void key_set_add_packed(struct key_set *set, const struct packed_set *packed) {
    if (is_whole(packed)) {
        key_set_add(set, &packed->as.whole);
        return;
    }
    for (size_t i = 0; i < packed->size / sizeof(uint16_t); i++) {
        if (packed->as.offsets[i] < BLOCK_PHOTOS) key_set_put(set, packed->as.offsets[i], true);
    }
}

void key_set_list_common(const struct key_set *set, const struct packed_set *packed,
                         struct offsets *members) {
    if (is_whole(packed)) {
        struct key_set common = packed->as.whole;
        key_set_keep(&common, set);
        key_set_list(&common, members);
        return;
    }
    members->count = 0;
    for (size_t i = 0; i < packed->size / sizeof(uint16_t); i++) {
        uint16_t offset = packed->as.offsets[i];
        if (offset < BLOCK_PHOTOS && key_set_has(set, offset))
            members->items[members->count++] = offset;
    }
}

void library_set_add(struct arena *a, struct library_set *set, int64_t key) {
    size_t block = (size_t)key / BLOCK_PHOTOS;
    if (block >= set->block_count) {
        struct key_set **blocks = ARENA_ARRAY(a, struct key_set *, 2 * block + 1);
        for (size_t i = 0; i < set->block_count; i++) blocks[i] = set->blocks[i];
        *set = (struct library_set){blocks, 2 * block + 1};
    }
    if (!set->blocks[block]) set->blocks[block] = ARENA_NEW(a, struct key_set);
    key_set_put(set->blocks[block], (size_t)key % BLOCK_PHOTOS, true);
}

const struct key_set *library_set_block(const struct library_set *set, int64_t block) {
    return (size_t)block < set->block_count ? set->blocks[block] : NULL;
}
