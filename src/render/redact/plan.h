/* A veil in the making. Every byte is blank until it is kept, and the file ends with the last that
 * is. The first failure sticks, and leaves the file without a veil. Private to veil/. */
#pragma once

#include "model/redaction.h"
#include "render/source.h"

#define STEPS_PER_WINDOW_MOVE 256LL /* what it costs to move a source's window */

struct stretch {
    uint64_t start;
    uint64_t end;
};

struct plan {
    struct source source;
    bool has_failed;
    int64_t steps_left;

    struct stretch *kept; /* in any order; they may overlap */
    size_t kept_count;
    size_t kept_capacity;

    uint8_t patches[REDACTION_PATCHES_MAX_BYTES]; /* as in a veil */
    size_t patches_size;
};

struct plan *plan_open(int fd); /* NULL without memory. */
void plan_close(struct plan *p);

/* Fails past the end of the file. With a size of 0, it only makes the file reach that far. */
void plan_keep(struct plan *p, uint64_t offset, uint64_t size);
void plan_patch(struct plan *p, uint64_t offset, const void *bytes, size_t size);

/* Call it in each round of a loop whose length the file chooses. False once the plan has failed. */
MUST_USE bool plan_step(struct plan *p);

struct redaction plan_finish(struct plan *p); /* Of the plan so far; the caller releases it. */

/* These read the file. Past its end, a number is 0 and nothing is said. */
uint64_t plan_number(struct plan *p, uint64_t offset, size_t size, enum order order);
bool plan_says(struct plan *p, uint64_t offset, const char *bytes, size_t size);
#define PLAN_SAYS(p, offset, literal) plan_says(p, offset, "" literal, sizeof(literal) - 1)

/* Whether the four letters at `offset` are among `codes`, such as "IHDR,PLTE". */
bool plan_says_one_of(struct plan *p, uint64_t offset, const char *codes);
bool code_is_one_of(const char code[static 4], const char *codes);
