/* Remembers that the database is damaged, in the file `database.damaged`, so that this outlives a
 * restart. Any query or check may find damage, but only a full check (CHECK_EVERYTHING) can say
 * that it is gone. All of these calls block on the disk. */
#pragma once

#include "app/library.h"
#include "store/db/integrity.h"

bool database_damage_is_noted(const char *folder);
void database_damage_note(const char *folder);

/* Copies a report of damage from the store to the file, or from the file to the store. */
void database_damage_sync(struct library *library);

/* Records the result of a full check. */
void database_damage_set(struct library *library, bool is_damaged);

/* Checks the pages, or everything if damage is known. `is_cancelled` may be NULL. */
void database_damage_check(struct library *library, atomic_bool *is_cancelled);
