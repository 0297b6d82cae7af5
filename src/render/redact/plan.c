#include "render/redact/plan.h"

#include <stdlib.h>
#include <string.h>

#define KEPT_MAX ((size_t)2 * 1024 * 1024) /* ranges; enough for about ten hours of video */
#define STEPS_MAX (32LL * 1024 * 1024)

struct plan *plan_open(int fd) {
    struct plan *p = calloc(1, sizeof *p);
    if (!p) return NULL;
    source_init(&p->source, fd);
    p->steps_left = STEPS_MAX;
    return p;
}

void plan_close(struct plan *p) {
    if (p) free(p->kept);
    free(p);
}

bool plan_step(struct plan *p) {
    p->has_failed |= --p->steps_left < (int64_t)p->source.window_moves * STEPS_PER_WINDOW_MOVE;
    return !p->has_failed;
}

static bool grow_if_full(struct plan *p) {
    if (p->kept_count < p->kept_capacity) return true;
    size_t capacity = LARGER(2 * p->kept_capacity, 64);
    struct kept_range *kept =
        capacity <= KEPT_MAX ? realloc(p->kept, capacity * sizeof *kept) : NULL;
    if (!kept) return false;
    p->kept = kept;
    p->kept_capacity = capacity;
    return true;
}

static bool is_in_file(const struct plan *p, uint64_t offset, uint64_t size) {
    return offset <= p->source.size && size <= p->source.size - offset;
}

void plan_keep(struct plan *p, uint64_t offset, uint64_t size) {
    p->has_failed |= !is_in_file(p, offset, size) || !grow_if_full(p);
    if (p->has_failed) return;
    if (p->kept_count > 0 && p->kept[p->kept_count - 1].end == offset)
        p->kept[p->kept_count - 1].end += size;
    else
        p->kept[p->kept_count++] = (struct kept_range){offset, offset + size};
}

static void put_pair(uint8_t *to, uint64_t first, uint64_t second) {
    put_number(to, REDACTION_NUMBER_BYTES, ORDER_BIG, first);
    put_number(to + REDACTION_NUMBER_BYTES, REDACTION_NUMBER_BYTES, ORDER_BIG, second);
}

void plan_patch(struct plan *p, uint64_t offset, const void *bytes, size_t size) {
    p->has_failed |= !is_in_file(p, offset, size) ||
                     REDACTION_PAIR_BYTES + size > sizeof p->patches - p->patches_size;
    if (p->has_failed) return;
    put_pair(p->patches + p->patches_size, offset, size);
    memcpy(p->patches + p->patches_size + REDACTION_PAIR_BYTES, bytes, size);
    p->patches_size += REDACTION_PAIR_BYTES + size;
    plan_keep(p, offset, size);
}

static int compare_starts(const void *a, const void *b) {
    const struct kept_range *first = a;
    const struct kept_range *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

/* The ranges to zero are the gaps between the kept ones. */
struct redaction plan_finish(struct plan *p) {
    if (p->has_failed || p->source.error || p->kept_count == 0) return (struct redaction){0};
    size_t gaps_max = SMALLER(p->kept_count, REDACTION_RANGES_MAX);
    uint8_t *bytes = malloc(REDACTION_PAIR_BYTES * (1 + gaps_max) + p->patches_size);
    if (!bytes) return (struct redaction){0};

    qsort(p->kept, p->kept_count, sizeof *p->kept, compare_starts);
    uint64_t reached = 0;
    size_t gaps = 0;
    for (const struct kept_range *kept = p->kept; kept < p->kept + p->kept_count; kept++) {
        if (kept->start > reached && ++gaps <= gaps_max)
            put_pair(bytes + REDACTION_PAIR_BYTES * gaps, reached, kept->start);
        reached = LARGER(reached, kept->end);
    }
    if (gaps > gaps_max || reached == 0) {
        free(bytes);
        return (struct redaction){0};
    }
    put_pair(bytes, reached, gaps);
    memcpy(bytes + REDACTION_PAIR_BYTES * (1 + gaps), p->patches, p->patches_size);
    return (struct redaction){bytes, REDACTION_PAIR_BYTES * (1 + gaps) + p->patches_size};
}

static const uint8_t *peek(struct plan *p, uint64_t offset, size_t size) {
    return is_in_file(p, offset, size) ? source_peek(&p->source, offset, size) : NULL;
}

uint64_t plan_number(struct plan *p, uint64_t offset, size_t size, enum order order) {
    const uint8_t *bytes = peek(p, offset, size);
    return bytes ? get_number(bytes, size, order) : 0;
}

bool plan_says(struct plan *p, uint64_t offset, const char *bytes, size_t size) {
    const uint8_t *found = peek(p, offset, size);
    return found && memcmp(found, bytes, size) == 0;
}

bool code_is_one_of(const char code[static 4], const char *codes) {
    for (; memcmp(code, codes, 4) != 0; codes += 5) {
        if (codes[4] != ',') return false;
    }
    return true;
}

bool plan_says_one_of(struct plan *p, uint64_t offset, const char *codes) {
    const uint8_t *code = peek(p, offset, 4);
    return code && code_is_one_of((const char *)code, codes);
}
