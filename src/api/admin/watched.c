/* The admin route that reports what the last scan of the watched folder left out. */
#include "api/core/reply.h"
#include "api/handlers.h"
#include "store/ingest/watch_report.h"

bool handle_watched_show(struct request *r, struct err *e) {
    json_t *report = NULL;
    return watch_report_to_json(r->db, &report, e) && reply_data(r, 200, report);
}
