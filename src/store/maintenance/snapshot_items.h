/* The accounts, albums and photos in a snapshot's database, which copy_open has opened. The SQL
 * here must run on every released schema. The caller owns each JSON value.
 *
 * A photo is one that has a tile and a stored file. Its companions are part of it, and a guest's
 * equal upload counts only for the albums that it is in. */
#pragma once

#include "store/db/db.h"

/* A field that is NULL matches everything. */
struct snapshot_filter {
    const char *user;
    const char *album; /* its id or title */
    const char *photo; /* its id or file name, or a companion's */
};

/* [{name, photos, sizeBytes, quotaBytes}] */
MUST_USE bool snapshot_list_accounts(struct db *db, const char *user, json_t **accounts,
                                     struct err *e);

/* [{id, title, owner, photos, coverId, members: [{name, role}]}]. The filter's photo is ignored. */
MUST_USE bool snapshot_list_albums(struct db *db, const struct snapshot_filter *filter,
                                   json_t **albums, struct err *e);

/* [{id, filename, owner, date, trashed}], oldest upload first. The filter's album must be an id.
 * An album's photos are those outside the trash, whoever owns them, and those in the trash of the
 * filter's user. */
MUST_USE bool snapshot_list_photos(struct db *db, const struct snapshot_filter *filter,
                                   json_t **photos, struct err *e);

/* {id, owner, the fields that the owner has edited, imported, trashed, createdAt, sender, albumIds,
 * companionIds, versions: [{number, filename, sha256, size, modifiedAt, blocked}]}, with the
 * current version first. It takes a companion's id too. */
MUST_USE bool snapshot_photo_to_json(struct db *db, const char *id, json_t **photo, struct err *e);
