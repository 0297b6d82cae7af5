/* Telling that the database is older than the files beside it, or belongs to another library. Such
 * a database would sweep away the originals that it does not know, and would carry out deletions
 * that have been undone since.
 *
 * The file `last-event` in the data folder holds the number of the library's newest event. It is
 * written after the commit, so the right database is never behind it. Originals that no row knows
 * are evidence too, which also serves where that file is missing. */
#pragma once

#include "app/library.h"

#define MANY_UNKNOWN_ORIGINALS 5

/* Changes nothing. Call it only while nothing else writes to the library. */
MUST_USE bool old_database_detect(struct db *db, const char *folder, struct blobs *blobs,
                                  bool *is_old, struct err *e);

/* The finding is kept in that very database, so it ends when the right one is put back. */
MUST_USE bool old_database_note(struct db *db, struct err *e);
MUST_USE bool old_database_is_noted(struct db *db, bool *is_old, struct err *e);

/* Makes this database the library's, without letting it delete what it had meant to. */
MUST_USE bool old_database_accept(struct db *db, struct library *library, struct err *e);

/* Brings `last-event` up to date. On the writer, in a transaction that sees only what is durable.
 */
MUST_USE bool last_event_save(struct db *db, struct library *library, struct err *e);
