/* Moves copies to the trash, and carries over to the photo that stays what its owner has done with
 * them. The copies themselves stay as they are, so restoring one brings all of it back. */
#pragma once

#include "app/look_alikes/cautions.h"
#include "model/edits/photo_edit.h"
#include "store/db/db.h"

/* A photo as its owner saw it. If its file has been replaced since, the merge is refused. */
struct seen_photo {
    const char *id;
    int64_t number;              /* of its version */
    bool accepts[CAUTION_COUNT]; /* it is to go to the trash despite these */
};

/* What a merge has changed in one album. */
struct album_change {
    const char *album_id;
    bool was_added;
    const char *former_cover_id; /* NULL unless the cover was changed */
    struct album_change *next;
};

struct merge {
    /* Set by the caller. */
    int64_t owner_key;
    struct seen_photo keeper;
    const struct seen_photo *copies;
    size_t copy_count;

    /* What was done to the keeper. */
    struct owner_edits before;
    struct owner_edits after;
    struct album_change *albums;
};

/* Fails with ERR_CONFLICT unless all the photos are still shown in one group, and each caution
 * of a copy is accepted. */
MUST_USE bool look_alikes_merge(struct db *db, struct merge *merge, struct err *e);
