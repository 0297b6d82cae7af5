/* The copy of the database that lets an upgrade be undone. It lies beside the database, named after
 * the first migration that it lacks. */
#pragma once

#include "store/db/db.h"

#define UPGRADE_SNAPSHOT_FILE "before-%03lld.db"
#define UPGRADE_SNAPSHOT_PATTERN "before-*.db"

/* Once it returns true the copy is whole and durable. It replaces an older one of that name. */
MUST_USE bool upgrade_snapshot_take(struct db *db, int64_t next_migration, struct err *e);
