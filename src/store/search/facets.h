/* Counts the photos of a list by their tags, their people or their towns. */
#pragma once

#include "model/places/gazetteer.h"
#include "store/photos/timeline.h"

enum facet_type { FACET_TAG, FACET_PERSON, FACET_TOWN };

struct facet {
    const char *name; /* of spellings that differ only in case, the commonest */
    struct named_place town;
    int64_t count;
    struct place_in_time cover; /* the newest photo that is ready and not archived, or a key of 0 */
};

/* In the step's arena, by falling count and then by name. */
struct facets {
    struct facet *items;
    size_t count;
};

enum facet_covers { WITHOUT_COVERS, WITH_COVERS };

/* An archived photo counts unless the filter says otherwise, as it does in a search. */
MUST_USE bool facets_count(struct db *db, const struct photo_filter *filter, enum facet_type type,
                           enum facet_covers covers, struct facets *facets, struct err *e);
