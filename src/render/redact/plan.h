/* A plan collects a redaction while a file is walked. It works as an allow-list: every byte will be
 * zeroed unless it is kept or patched, and the file is cut off after the last kept byte. Once any
 * call has failed, the whole plan has, so callers need not check each one. For use within
 * redact/. */
#pragma once

#include "model/redaction.h"
#include "render/source.h"

#define STEPS_PER_WINDOW_MOVE 256LL /* the cost of one read from the file */

struct kept_range {
    uint64_t start;
    uint64_t end;
};

struct plan {
    struct source source;
    bool has_failed;
    int64_t steps_left; /* a budget of work, so that a hostile file cannot take long */

    struct kept_range *kept; /* in any order; they may overlap */
    size_t kept_count;
    size_t kept_capacity;

    uint8_t patches[REDACTION_PATCHES_MAX_BYTES]; /* encoded as in model/redaction.h */
    size_t patches_size;
};

struct plan *plan_open(int fd); /* NULL without memory. */
void plan_close(struct plan *p);

/* Keeps a range unchanged. The plan fails if the range reaches past the end of the file. A size of
 * 0 keeps nothing, but stops the file from being cut off before `offset`. */
void plan_keep(struct plan *p, uint64_t offset, uint64_t size);

/* Replaces the bytes at `offset`. */
void plan_patch(struct plan *p, uint64_t offset, const void *bytes, size_t size);

/* Spends one step of the budget. Call it in every iteration of a loop whose length depends on the
 * file. Returns false once the plan has failed. */
MUST_USE bool plan_step(struct plan *p);

/* Encodes the plan as it stands, and leaves it open. The result has size 0 if the plan has failed.
 * The caller releases it. */
struct redaction plan_finish(struct plan *p);

/* These read a number from the file, or compare its bytes with `bytes`. Past the end of the file, a
 * number is 0 and nothing matches. */
uint64_t plan_number(struct plan *p, uint64_t offset, size_t size, enum order order);
bool plan_says(struct plan *p, uint64_t offset, const char *bytes, size_t size);
#define PLAN_SAYS(p, offset, literal) plan_says(p, offset, "" literal, sizeof(literal) - 1)

/* Whether the four letters at `offset` are among `codes`, such as "IHDR,PLTE". */
bool plan_says_one_of(struct plan *p, uint64_t offset, const char *codes);
bool code_is_one_of(const char code[static 4], const char *codes);
