/* What a photo must fulfil to match, as a tree in an arena. store/search/terms.h lists the terms.
 * Private to store/. */
#pragma once

#include "store/photos/timeline.h"
#include "store/search/columns.h"
#include "store/search/towns.h"

enum condition_type {
    CONDITION_ALL,    /* of its parts, which are tested in order, so cheap ones should come first */
    CONDITION_ANY,    /* of its parts */
    CONDITION_NONE,   /* of its parts */
    CONDITION_TERM,   /* it has the term, or is among `photos` */
    CONDITION_PHOTOS, /* it is among `photos` */
    CONDITION_TOWNS,  /* it was taken in one of `towns` */
    CONDITION_RANGE,  /* its cell in `column` is from `least` to `greatest` */
    CONDITION_AREA,   /* its place is within `area` */
};

struct condition {
    enum condition_type type;
    struct part {
        struct condition *condition;
        struct part *next;
    } * parts, *last_part;

    const char *term;
    bool is_prefix;
    struct library_set photos;
    struct town_ids towns;
    enum column column;
    int64_t least;
    int64_t greatest;
    const struct area *area;
};

struct condition *condition_new(struct arena *a, enum condition_type type);

/* Appends a part. One condition may be a part of several others. */
void condition_add(struct arena *a, struct condition *whole, struct condition *part);

/* Each of these takes the arena and then the parts. */
#define ALL_OF(a, ...) condition_of(a, CONDITION_ALL, (struct condition *[]){__VA_ARGS__, NULL})
#define ANY_OF(a, ...) condition_of(a, CONDITION_ANY, (struct condition *[]){__VA_ARGS__, NULL})
#define NONE_OF(a, ...) condition_of(a, CONDITION_NONE, (struct condition *[]){__VA_ARGS__, NULL})
struct condition *condition_of(struct arena *a, enum condition_type type,
                               struct condition *const *parts);

/* A term, and a term that is a mark with a number, such as _a3. */
struct condition *has_term(struct arena *a, const char *term);
struct condition *has_mark(struct arena *a, const char *mark, int64_t number);

struct condition *is_in_range(struct arena *a, enum column column, int64_t least, int64_t greatest);
