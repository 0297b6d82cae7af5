/* Damage to the database, kept in the file `database.damaged` so that it outlives a restart. Any
 * query or check may find damage, but only a check of everything can say that it is gone. All of
 * these block on the disk. */
#pragma once

#include "app/library.h"
#include "store/db/integrity.h"

bool database_damage_is_noted(const char *folder);
void database_damage_note(const char *folder);

/* If either the store or the file tells of damage, both do afterwards. */
void database_damage_sync(struct library *library);

/* After a check of everything. */
void database_damage_set(struct library *library, bool is_damaged);

/* Checks the pages, or everything if damage is known. `is_cancelled` may be NULL. */
void database_damage_check(struct library *library, atomic_bool *is_cancelled);
