/* Tells which commits make cached thumbnails out of date (see struct validity in store.h). If every
 * commit did, the cache would be empty just when it is needed most, while uploads are coming in.
 *
 * Any write counts, except those that cache_triggers.c lists as harmless. So a new table or a new
 * rule of access is safe without any change here. Private to store/. */
#pragma once

#include "store/db/db.h"

/* Adds temporary triggers to the writer's connection. They set *has_fired on each write that
 * counts. */
MUST_USE bool cache_triggers_add(struct db *db, bool *has_fired, struct err *e);
