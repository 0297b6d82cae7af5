#include "model/redaction.h"

#include <endian.h>
#include <string.h>

struct pair {
    uint64_t first;
    uint64_t second;
};

static struct pair pair_at(struct veil veil, size_t at) {
    uint64_t numbers[2];
    memcpy(numbers, veil.bytes + at, sizeof numbers);
    return (struct pair){be64toh(numbers[0]), be64toh(numbers[1])};
}

static size_t blank_count(struct veil veil) {
    return (size_t)pair_at(veil, 0).second;
}

static size_t place_of_blank(size_t index) {
    return VEIL_PAIR_BYTES * (1 + index);
}

static bool blanks_are_sound(struct veil veil, uint64_t kept) {
    uint64_t reached = 0;
    for (size_t i = 0; i < blank_count(veil); i++) {
        struct pair blank = pair_at(veil, place_of_blank(i));
        if (blank.first < reached || blank.second <= blank.first) return false;
        reached = blank.second;
    }
    return reached <= kept;
}

static bool mends_are_sound(struct veil veil, uint64_t kept) {
    size_t at = place_of_blank(blank_count(veil));
    if (veil.size - at > VEIL_MENDS_MAX_BYTES) return false;
    while (veil.size - at >= VEIL_PAIR_BYTES) {
        struct pair mend = pair_at(veil, at);
        at += VEIL_PAIR_BYTES;
        if (mend.second > veil.size - at || mend.first > kept || mend.second > kept - mend.first)
            return false;
        at += (size_t)mend.second;
    }
    return at == veil.size;
}

bool veil_is_sound(struct veil veil, int64_t file_bytes) {
    if (veil.size < VEIL_PAIR_BYTES) return false;
    struct pair head = pair_at(veil, 0);
    return head.first > 0 && head.first <= (uint64_t)file_bytes && head.second <= VEIL_BLANKS_MAX &&
           place_of_blank(blank_count(veil)) <= veil.size && blanks_are_sound(veil, head.first) &&
           mends_are_sound(veil, head.first);
}

int64_t veil_kept_bytes(struct veil veil) {
    return (int64_t)pair_at(veil, 0).first;
}

static size_t first_blank_past(struct veil veil, uint64_t offset) {
    size_t low = 0;
    for (size_t high = blank_count(veil); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pair_at(veil, place_of_blank(middle)).second > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void veil_apply(struct veil veil, int64_t offset, void *block, size_t size) {
    uint64_t start = (uint64_t)offset;
    uint64_t end = start + size;
    for (size_t i = first_blank_past(veil, start); i < blank_count(veil); i++) {
        struct pair blank = pair_at(veil, place_of_blank(i));
        if (blank.first >= end) break;
        uint64_t from = LARGER(blank.first, start);
        memset((uint8_t *)block + (from - start), 0, SMALLER(blank.second, end) - from);
    }
    for (size_t at = place_of_blank(blank_count(veil)); at < veil.size;) {
        struct pair mend = pair_at(veil, at);
        const uint8_t *bytes = veil.bytes + at + VEIL_PAIR_BYTES;
        uint64_t from = LARGER(mend.first, start);
        uint64_t to = SMALLER(mend.first + mend.second, end);
        if (from < to)
            memcpy((uint8_t *)block + (from - start), bytes + (from - mend.first), to - from);
        at += VEIL_PAIR_BYTES + (size_t)mend.second;
    }
}
