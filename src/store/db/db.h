/* A database connection as a step sees it. A step is a function that the store runs on a reader or
 * on the writer, inside a transaction. It acts for one cause (who asked, under which correlation
 * id), and has an arena that receives every result. The functions of store/ take such a connection,
 * and block on the disk. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"
#include "model/event.h"

struct db;

struct arena *db_arena(struct db *db);
const struct cause *db_cause(struct db *db);

/* Switches the arena and the cause, for a step that serves several jobs one after another. Both
 * must outlive the step. */
void db_act_for(struct db *db, struct arena *arena, const struct cause *cause);

/* Changes the correlation id of what the step records from here on. The actor stays the same. */
void db_follow(struct db *db, const char *correlation_id);

/* The wall clock and the steady clock, which do not advance during a step. Deadlines use the steady
 * clock (store/db/steady_clock.h), and db_wall_of turns one into a wall time. */
int64_t db_now_ms(struct db *db);
int64_t db_steady_ms(struct db *db);
int64_t db_wall_of(struct db *db, int64_t steady_ms);

/* Counts only the time for which a server has run on this library, whatever the wall clock says.
 * The trash is timed by it, since nobody can look into the trash of a server that is off. */
int64_t db_running_ms(struct db *db);

/* Notes that the step's answer stops being true at that time even without a commit, as when a
 * session expires. A cache of the answer must not outlive it. */
void db_rely_until(struct db *db, int64_t steady_ms);

/* One page of a list that is ordered by an integer key. */
struct page {
    int64_t cursor; /* in: the `next` of the page before, or 0 */
    int64_t limit;
    json_t *items; /* out, on success only: an array that the caller owns */
    int64_t next;  /* out: 0 on the last page */
};
