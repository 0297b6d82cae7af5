/* Brings a database up to date with the numbered SQL files in data/migrations/. */
#pragma once

#include "base/embedded.h"
#include "store/db/db.h"

/* Refuses, without writing, a database from a newer release, one whose migrations differ from
 * ours, and one that is not ours at all. Each migration is one transaction, and an older
 * database is copied first (upgrade_snapshot.h). */
MUST_USE bool migrate(struct db *db, struct err *e);

/* Applies one migration. Call it outside any transaction. A failure leaves the database as it
 * was. *broken is the number of broken references, before and after; it may not grow. */
MUST_USE bool migration_apply(struct db *db, int64_t version, const struct embedded *file,
                              int64_t *broken, struct err *e);

/* Finds the first migration that the database lacks. *version is 0 if it lacks none. */
MUST_USE bool migrations_find_pending(struct db *db, int64_t *version, struct err *e);
MUST_USE bool migrations_apply_from(struct db *db, int64_t version, struct err *e);

MUST_USE bool migrations_to_json(struct db *db, json_t **list, struct err *e);
