/* The queries behind the `export` command. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* The current version of each photo in the owner's timeline, in the order of the photos' keys. */
MUST_USE bool exports_list_after(struct db *db, int64_t owner_key, int64_t photo_key,
                                 struct version_list *list, struct err *e);

/* The titles of the albums that hold the photo or a guest's copy of it. The caller owns them. */
MUST_USE bool exports_albums_of(struct db *db, int64_t photo_key, json_t **titles, struct err *e);

/* Counts the stored files of the owner's photos in the trash, with companions and all versions. */
MUST_USE bool exports_count_in_trash(struct db *db, int64_t owner_key, int64_t *count,
                                     struct err *e);

/* An object with the description and order of each of those albums that has any, by its title. */
MUST_USE bool exports_album_details_of(struct db *db, int64_t photo_key, json_t **details,
                                       struct err *e);
