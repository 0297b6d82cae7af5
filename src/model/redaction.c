#include "model/redaction.h"

#include <endian.h>
#include <string.h>

struct pair {
    uint64_t first;
    uint64_t second;
};

static struct pair pair_at(struct redaction redaction, size_t at) {
    uint64_t numbers[2];
    memcpy(numbers, redaction.bytes + at, sizeof numbers);
    return (struct pair){be64toh(numbers[0]), be64toh(numbers[1])};
}

static size_t range_count(struct redaction redaction) {
    return (size_t)pair_at(redaction, 0).second;
}

static size_t offset_of_range(size_t index) {
    return REDACTION_PAIR_BYTES * (1 + index);
}

static bool ranges_are_valid(struct redaction redaction, uint64_t kept) {
    uint64_t reached = 0;
    for (size_t i = 0; i < range_count(redaction); i++) {
        struct pair range = pair_at(redaction, offset_of_range(i));
        if (range.first < reached || range.second <= range.first) return false;
        reached = range.second;
    }
    return reached <= kept;
}

static bool patches_are_valid(struct redaction redaction, uint64_t kept) {
    size_t at = offset_of_range(range_count(redaction));
    if (redaction.size - at > REDACTION_PATCHES_MAX_BYTES) return false;
    while (redaction.size - at >= REDACTION_PAIR_BYTES) {
        struct pair patch = pair_at(redaction, at);
        at += REDACTION_PAIR_BYTES;
        if (patch.second > redaction.size - at || patch.first > kept ||
            patch.second > kept - patch.first)
            return false;
        at += (size_t)patch.second;
    }
    return at == redaction.size;
}

bool redaction_is_valid(struct redaction redaction, int64_t file_bytes) {
    if (redaction.size < REDACTION_PAIR_BYTES) return false;
    struct pair head = pair_at(redaction, 0);
    return head.first > 0 && head.first <= (uint64_t)file_bytes &&
           head.second <= REDACTION_RANGES_MAX &&
           offset_of_range(range_count(redaction)) <= redaction.size &&
           ranges_are_valid(redaction, head.first) && patches_are_valid(redaction, head.first);
}

int64_t redaction_kept_bytes(struct redaction redaction) {
    return (int64_t)pair_at(redaction, 0).first;
}

static size_t first_range_past(struct redaction redaction, uint64_t offset) {
    size_t low = 0;
    for (size_t high = range_count(redaction); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pair_at(redaction, offset_of_range(middle)).second > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void redaction_apply(struct redaction redaction, int64_t offset, void *block, size_t size) {
    uint64_t start = (uint64_t)offset;
    uint64_t end = start + size;
    for (size_t i = first_range_past(redaction, start); i < range_count(redaction); i++) {
        struct pair range = pair_at(redaction, offset_of_range(i));
        if (range.first >= end) break;
        uint64_t from = LARGER(range.first, start);
        memset((uint8_t *)block + (from - start), 0, SMALLER(range.second, end) - from);
    }
    for (size_t at = offset_of_range(range_count(redaction)); at < redaction.size;) {
        struct pair patch = pair_at(redaction, at);
        const uint8_t *bytes = redaction.bytes + at + REDACTION_PAIR_BYTES;
        uint64_t from = LARGER(patch.first, start);
        uint64_t to = SMALLER(patch.first + patch.second, end);
        if (from < to)
            memcpy((uint8_t *)block + (from - start), bytes + (from - patch.first), to - from);
        at += REDACTION_PAIR_BYTES + (size_t)patch.second;
    }
}
