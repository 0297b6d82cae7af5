/* A database connection as a step sees it: inside a transaction, acting for one cause, with an
 * arena that receives every result. The functions of store/ take one and block on the disk. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"
#include "model/event.h"

struct db;

struct arena *db_arena(struct db *db);
const struct cause *db_cause(struct db *db);

/* For a step that serves several jobs in turn. Both must outlive the step. */
void db_act_for(struct db *db, struct arena *arena, const struct cause *cause);

/* Goes on as the same actor, under another correlation id. */
void db_follow(struct db *db, const char *correlation_id);

/* Both stand still during a step. Deadlines use the steady clock; see store/db/steady_clock.h. */
int64_t db_now_ms(struct db *db);
int64_t db_steady_ms(struct db *db);
int64_t db_wall_of(struct db *db, int64_t steady_ms);

/* Counts only the time for which a server has run on this library, whatever the wall clock says.
 * The trash is timed by it, since nobody can look into the trash of a server that is off. */
int64_t db_running_ms(struct db *db);

/* For a query whose answer changes at that time with no commit, as a session's does. */
void db_rely_until(struct db *db, int64_t steady_ms);

/* One page of a list that is ordered by an integer key. */
struct page {
    int64_t cursor; /* in: the `next` of the page before, or 0 */
    int64_t limit;
    json_t *items; /* out, on success only: an array that the caller owns */
    int64_t next;  /* out: 0 on the last page */
};
