#include "store/ingest/watch_report.h"

#include <stdlib.h>

#include "store/db/query.h"

bool watch_report_save(struct db *db, const json_t *left_out, int64_t count, struct err *e) {
    char *text = json_dumps(left_out, JSON_COMPACT);
    bool ok = RUN(db, e,
                  "INSERT INTO watch_report"
                  " VALUES (1, json_object('leftOut', json(?), 'leftOutCount', ?))"
                  " ON CONFLICT DO UPDATE SET report = excluded.report"
                  " WHERE report != excluded.report",
                  TEXT(text), INT(count));
    free(text);
    return ok;
}

bool watch_report_to_json(struct db *db, json_t **json, struct err *e) {
    return query_json(QUERY(db, "SELECT report FROM watch_report WHERE key = 1"),
                      "No watched folder has been scanned yet. Set watch_dir, and run `serve`.",
                      json, e);
}
