/* A caution is something that a photo has and that a merge would lose or give away. Such a
 * photo goes to the trash only if its owner has been shown each caution, and accepts it. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

enum caution {
    CAUTION_LINK, /* a link shows it outside an album */
    CAUTION_COMPANIONS,
    CAUTION_MOTION, /* its file holds a video */
    CAUTION_VERSIONS,
    CAUTION_PAGES,   /* its format can hold pages or layers, which a likeness does not show */
    CAUTION_TEXT,    /* its words differ from another's, which a likeness is too coarse to show */
    CAUTION_SHARED,  /* others would get to see the photo that takes its place */
    CAUTION_PRIVATE, /* its details would move to a photo that others see */
    CAUTION_COUNT
};
extern const char *const caution_names[CAUTION_COUNT];
extern const char *const caution_sentences[CAUTION_COUNT]; /* without a full stop */

MUST_USE bool cautions_find(struct db *db, const struct version *current,
                            bool applies[CAUTION_COUNT], struct err *e);
