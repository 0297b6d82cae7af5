/* Files that are made from a version's original, such as its thumbnails. Each is known by its
 * recipe and can be made again at any time, so backups leave them out. Two versions of one owner
 * with the same bytes share their files. Deleting a row leaves a tombstone for its file. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* ERR_NOT_FOUND means that the file has not been made yet. */
MUST_USE bool derived_files_find(struct db *db, const struct version *v, struct recipe recipe,
                                 struct blob *file, struct err *e);

/* Records a stored file, in place of the version's other files of that kind. */
MUST_USE bool derived_files_replace(struct db *db, const struct version *v, struct recipe recipe,
                                    struct blob file, struct err *e);

MUST_USE bool derived_files_drop_all(struct db *db, const struct version *v, struct err *e);

/* A thumbnail is obsolete if it has any revision but v->revision. */
MUST_USE bool thumbnails_has_obsolete(struct db *db, const struct version *v, bool *has,
                                      struct err *e);
MUST_USE bool thumbnails_drop_obsolete(struct db *db, const struct version *v, struct err *e);
