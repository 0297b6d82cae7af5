/* Look-alikes are photos of one account that are copies of one picture. A photo is put into its
 * group when its likeness is saved, at a cost that does not grow with the library. */
#pragma once

#include "store/look_alikes/likenesses.h"

/* Saves the likeness of a photo's current version, and looks for its copies. */
MUST_USE bool look_alikes_record(struct db *db, const struct version *v,
                                 const struct likeness *likeness, struct err *e);

/* Looks for the copies of a photo that has come into this owner's library with its likeness. */
MUST_USE bool look_alikes_find(struct db *db, const struct photo *photo, struct err *e);

struct listed_look_alike {
    struct photo_view view;
    bool is_kept;
};

/* Gives the photos of a group that its owner should decide on, the best first. Of those that they
 * have said to keep, only the best is among them. */
MUST_USE bool look_alikes_list(struct db *db, int64_t group_key, struct listed_look_alike **photos,
                               size_t *count, struct err *e);

/* Marks a photo as one that its owner keeps although it is a copy, or takes that back. */
MUST_USE bool look_alikes_keep(struct db *db, int64_t owner_key, const char *photo_id, bool is_kept,
                               struct err *e);
