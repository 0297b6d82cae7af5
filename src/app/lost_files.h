/* Stored files that are missing or damaged: marking them, and the photos that need them. */
#pragma once

#include "app/library.h"

/* For whoever finds that a version's file is BLOB_MISSING or BLOB_DAMAGED. Call it on the writer,
 * with the version as it was when the file was opened. The photo fails as payload_missing and gets
 * a dead letter. It does nothing if the version is gone, has another file by now, or is marked. */
MUST_USE bool lost_file_report(struct db *db, struct library *library, const struct version *seen,
                               enum blob_state state, struct err *e);
