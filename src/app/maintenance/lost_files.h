/* Stored files that are missing or damaged: marking the versions that need them, and taking the
 * mark off when the file is back. The mark is the reason payload_missing. */
#pragma once

#include "app/library.h"

/* Reports that a version's file is BLOB_MISSING or BLOB_DAMAGED. Call it on the writer, with the
 * version as it was when the file was opened. The photo fails as payload_missing and gets a dead
 * letter, and so do the others that share the file. Nothing happens if the version is gone, has
 * another file by now or is already marked, or if the file is part of a mass loss. */
MUST_USE bool lost_file_report(struct db *db, struct library *library, const struct version *seen,
                               enum blob_state state, struct err *e);

/* These mark one version, for a caller that has just read it on the writer. A superseded version
 * keeps its status. A blocked or uncommitted one cannot be marked. */
bool lost_file_can_be_marked(const struct version *v);
MUST_USE bool lost_file_mark(struct db *db, struct version *v, enum blob_state state,
                             struct err *e);

/* Takes the mark off a version whose file has been hashed and found intact. */
MUST_USE bool lost_file_recover(struct db *db, struct version *v, struct err *e);
