/* Where a copy is in use: in albums, in links and among other people's favourites. A photo's uses
 * include those of the guests' uploads that are stacked under it, which go to the trash with it. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

MUST_USE bool uses_has_link(struct db *db, int64_t photo_key, bool *has, struct err *e);
MUST_USE bool uses_has_companion(struct db *db, int64_t photo_key, bool *has, struct err *e);
MUST_USE bool uses_has_other_version(struct db *db, const struct version *current, bool *has,
                                     struct err *e);

/* Whether a text was read from it which is not that of every other photo of its group. */
MUST_USE bool uses_has_own_text(struct db *db, const struct version *current, bool *has,
                                struct err *e);

/* Whether an album's members or links, or a partner, see it but not another photo of its group. */
MUST_USE bool uses_has_own_audience(struct db *db, int64_t photo_key, bool *has, struct err *e);

/* Whether a link, an album's members or a partner see another photo of its group, but not it. */
MUST_USE bool uses_lacks_audience(struct db *db, int64_t photo_key, bool *lacks, struct err *e);

struct album_use {
    int64_t key; /* 0 after the last */
    const char *id;
    int64_t owner_key;
    bool is_cover;   /* the copy is the album's chosen cover */
    bool has_keeper; /* the album holds the other photo already */
};

/* Finds the next album that holds the copy, after the one in `album`. Start with a zeroed one. */
MUST_USE bool uses_next_album(struct db *db, int64_t copy_key, int64_t keeper_key,
                              struct album_use *album, struct err *e);

MUST_USE bool uses_set_cover(struct db *db, int64_t album_key, int64_t photo_key, struct err *e);
MUST_USE bool uses_copy_favourites(struct db *db, int64_t copy_key, int64_t keeper_key,
                                   struct err *e);
