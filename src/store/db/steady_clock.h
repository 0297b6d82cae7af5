/* The library's steady clock, for every stored deadline. Private to store/.
 *
 * While a server runs, it follows the monotonic clock, so a jump of the wall clock expires nothing
 * early; so it does between runs, until the machine restarts. Over a reboot it follows the wall
 * clock, less the jumps seen so far, and never goes back.
 *
 * The running clock of store/db/db.h is the same clock, less all the time between runs. */
#pragma once

#include "store/db/db.h"

MUST_USE bool steady_start(struct db *db, struct err *e);

/* Call this in a write transaction. It records any jump of the wall clock, and also the current
 * time if `is_writing` says that the transaction writes to the disk anyway. */
MUST_USE bool steady_save(struct db *db, bool is_writing, struct err *e);
