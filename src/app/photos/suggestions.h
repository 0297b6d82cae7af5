/* What the search box offers while someone types. Only names that occur among the photos of the
 * filter are offered, so a suggestion tells nobody more than a list of those photos would. */
#pragma once

#include "store/photos/timeline.h"

#define SUGGESTIONS_MAX 10

struct suggestion {
    const char *type; /* person, place, tag, date or kind */
    const char *name;
    const char *detail; /* such as a town's region; may be NULL */
    int64_t count;      /* of photos; 0 if it is not known */

    /* The parameters of GET /photos that it stands for, and the words that remain of the search. */
    struct {
        const char *name;
        const char *value;
    } filters[2];
    const char *search;
};

struct suggestions {
    struct suggestion items[SUGGESTIONS_MAX];
    size_t count;
};

/* Completes the last words of the filter's search: as many of them as some name has. */
MUST_USE bool suggestions_find(struct db *db, const struct photo_filter *filter,
                               struct suggestions *found, struct err *e);
