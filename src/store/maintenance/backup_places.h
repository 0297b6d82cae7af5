/* The folders in which this library has a backup, so that `backup` can tell a first run from a run
 * whose disk is missing. */
#pragma once

#include "store/db/db.h"

/* `mount_point` is where the folder's disk was mounted, or NULL for a local disk. */
MUST_USE bool backup_places_save(struct db *db, const char *path, const char *mount_point,
                                 struct err *e);

/* A library has unknown places if it has been backed up, but by no run that recorded its place. */
MUST_USE bool backup_places_are_unknown(struct db *db, bool *are_unknown, struct err *e);
MUST_USE bool backup_places_mark_known(struct db *db, struct err *e);

/* An array of {path, mountPoint}, which the caller owns. */
MUST_USE bool backup_places_list(struct db *db, json_t **places, struct err *e);
