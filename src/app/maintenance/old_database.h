/* Detects a database that is older than the files beside it, or that belongs to another library.
 * Such a database would move the originals that it does not know to lost+found, and would carry out
 * deletions that have been undone since.
 *
 * The file `last-event` in the data folder holds the number of the library's newest event. It is
 * written after the commit, so the right database is never behind it. Originals that no row knows
 * are evidence too, even where that file is missing. */
#pragma once

#include "app/library.h"

#define MANY_UNKNOWN_ORIGINALS 5

/* Changes nothing. Call it only while nothing else writes to the library. */
MUST_USE bool old_database_detect(struct db *db, const char *folder, struct blobs *blobs,
                                  bool *is_old, struct err *e);

/* The finding is stored in the old database itself, so it ends when the right one is put back. */
MUST_USE bool old_database_note(struct db *db, struct err *e);
MUST_USE bool old_database_is_noted(struct db *db, bool *is_old, struct err *e);

/* Accepts the old database as the library's. Its pending removals of uploaded files become moves to
 * lost+found. */
MUST_USE bool old_database_accept(struct db *db, struct library *library, struct err *e);

/* Brings `last-event` up to date. Call it on the writer, in a transaction that has changed nothing,
 * so that it sees only durable events. */
MUST_USE bool last_event_save(struct db *db, struct library *library, struct err *e);
