/* What an import says of a photo. Each fact counts once, and never against the owner's own word, so
 * a second import changes nothing that they have changed since. */
#pragma once

#include "app/ingest/path_ingest.h"
#include "model/version.h"
#include "store/db/db.h"

struct details {
    const char *caption; /* or NULL */
    struct taken_time time;
    bool is_instant; /* the time is in UTC only because its source kept no zone */
    bool is_favourite;
    const char **albums; /* their titles; ends with NULL */
};

MUST_USE bool import_details(struct db *db, struct version *current, const struct details *details,
                             struct err *e);

/* For when the file's own date has become known. If an imported instant is only that date over
 * again, it gives way, since the camera's clock tells the time of day where the photo was taken. */
MUST_USE bool import_settle_date(struct db *db, struct version *v, struct err *e);

/* Like path_ingest_write, for a file that the owner wants back: it is stored even if they have
 * deleted it for good, and its photo is restored if that is in the trash. */
MUST_USE bool import_restore_file(struct db *db, struct path_ingest *path_ingest, struct err *e);
