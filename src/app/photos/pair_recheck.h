/* Brings the pairs of an older library up to today's rules. The reconciler runs it.
 *
 * Libraries of schema 10 and earlier paired files by their names alone. A migration marks those
 * pairs as unchecked, and until each is checked, a purge of the picture spares the companion. After
 * that come the photos that a migration has put into pairing_backlog, since new rules may pair
 * them. */
#pragma once

#include "store/db/db.h"

/* Checks the next few pairs. It sets *has_more if more can be checked at once, and *is_waiting
 * while any are left, since some may wait for a render. */
MUST_USE bool pairs_recheck(struct db *db, bool *has_more, bool *is_waiting, struct err *e);
