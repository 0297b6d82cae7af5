/* The tables `likenesses` and `look_alike_groups`. Triggers keep whether a group is open: two of
 * its members are shown, and its owner has not said to keep them all. */
#pragma once

#include "model/look_alikes/copies.h"
#include "store/db/db.h"

#define LOOK_ALIKES_MAX 100 /* in one group */

/* A new version leaves the photo's group, and is no longer marked as kept. */
MUST_USE bool likenesses_save(struct db *db, const struct version *v,
                              const struct likeness *likeness, uint32_t bucket, struct err *e);

/* Deletes the likeness of this version or an earlier one. That of a later version stays. */
MUST_USE bool likenesses_delete(struct db *db, const struct version *v, struct err *e);

/* The caller provides `items`, with room for `most`. The two functions that list add to it. */
struct look_alike_list {
    struct look_alike *items;
    size_t count;
    size_t most;
};

MUST_USE bool likenesses_find(struct db *db, int64_t photo_key, struct look_alike *photo,
                              struct err *e);

/* Lists the newest photos in one of the owner's buckets. */
MUST_USE bool likenesses_list_bucket(struct db *db, int64_t owner_key, uint32_t bucket,
                                     struct look_alike_list *list, struct err *e);
MUST_USE bool likenesses_list_group(struct db *db, int64_t group_key, struct look_alike_list *list,
                                    struct err *e);

MUST_USE bool likenesses_count_group(struct db *db, int64_t group_key, int64_t *count,
                                     struct err *e);
MUST_USE bool likenesses_insert_group(struct db *db, int64_t owner_key, int64_t *group_key,
                                      struct err *e);
MUST_USE bool likenesses_set_group(struct db *db, int64_t photo_key, int64_t group_key,
                                   struct err *e);
MUST_USE bool likenesses_set_kept(struct db *db, int64_t photo_key, bool is_kept, struct err *e);

/* Steps through the owner's open groups, newest first. Start with 0, which also marks the end. */
MUST_USE bool likenesses_next_open_group(struct db *db, int64_t owner_key, int64_t before_key,
                                         int64_t *group_key, struct err *e);

struct group_member {
    int64_t photo_key;
    bool is_kept;
};

/* Lists the members that are ready, outside the trash and not stacked. */
MUST_USE bool likenesses_list_shown(struct db *db, int64_t group_key,
                                    struct group_member members[LOOK_ALIKES_MAX], size_t *count,
                                    struct err *e);

/* The group in which the photo is shown, or 0. */
MUST_USE bool likenesses_find_shown_group(struct db *db, int64_t photo_key, int64_t *group_key,
                                          struct err *e);
