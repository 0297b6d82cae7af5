/* The admin routes for rescans, and for releasing a file that is blocked or unscannable. */
#include "api/admin/rescans.h"

#include <stdlib.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/pipeline/malware.h"
#include "app/pipeline/rescan.h"
#include "store/photos/photos.h"
#include "store/queue/lanes.h"

/* A rescan goes in the order of hashes. Those are spread evenly, so the first digits of the last
 * one tell how far it has come. */
static int percent_of(const struct request *r, const struct task_progress *rescan) {
    if (rescan->ended_ms) return 100;
    long digits = strtol(arena_printf(r->arena, "%.4s", rescan->cursor), NULL, 16);
    return (int)(digits * 100 / 0x10000);
}

static bool find_reason_to_wait(struct request *r, const char **reason, struct err *e) {
    const struct scanner_health *scanner = &r->health->scanner;
    bool is_paused = false;
    if (!pauses_has(r->db, consumers[CONSUMER_SCAN].name, &is_paused, e)) return false;
    if (is_paused) *reason = "the scan lane is paused";
    if (*scanner->update_problem) *reason = "the new signatures cannot be loaded";
    if (scanner->worker.state == WORKER_DOWN) *reason = "the scanner is down";
    if (!r->health->has_runner) *reason = "no server is running";
    return true;
}

bool rescan_to_json(struct request *r, json_t **json, struct err *e) {
    struct task_progress rescan;
    const char *reason = NULL;
    if (!allow_missing(cursor_tasks_find(r->db, RESCAN_TASK, &rescan, e), e)) return false;
    if (task_is_under_way(&rescan) && !find_reason_to_wait(r, &reason, e)) return false;
    /* clang-format off */
    *json = !rescan.key ? json_null() : json_pack("{ss ss? sb si sI sI sI so so}",
        "state", rescan.ended_ms ? "done" : reason ? "waiting" : "running",
        "problem", reason,
        "automatic", rescan.is_automatic,
        "percent", percent_of(r, &rescan),
        "files", (json_int_t)rescan.done,
        "infected", (json_int_t)rescan.found,
        "failed", (json_int_t)rescan.failed,
        "startedAt", time_json(rescan.started_ms),
        "endedAt", time_json(rescan.ended_ms));
    /* clang-format on */
    return true;
}

bool handle_rescan_begin(struct request *r, struct err *e) {
    json_t *json = NULL;
    return rescan_start(r->db, false, e) && rescan_to_json(r, &json, e) && reply_data(r, 202, json);
}

bool handle_rescan_show(struct request *r, struct err *e) {
    struct task_progress rescan;
    json_t *json = NULL;
    if (!query_wait(r, e) || !allow_missing(cursor_tasks_find(r->db, RESCAN_TASK, &rescan, e), e))
        return false;
    r->is_waiting = task_is_under_way(&rescan) && request_may_wait(r);
    return r->is_waiting || (rescan_to_json(r, &json, e) && reply_data(r, 200, json));
}

bool handle_photo_release(struct request *r, struct err *e) {
    const char *reason = NULL;
    struct photo_view view;
    int64_t released = 0;
    return body_needs_reason(r, &reason, e) &&
           photos_find(r->db, r->params[0], ANY_OWNER, &view, e) &&
           release_photo(r->db, &view.current, reason, &released, e) &&
           photos_find(r->db, r->params[0], ANY_OWNER, &view, e) &&
           reply_data(r, 202,
                      json_pack("{ss ss sI}", "id", view.current.photo.id, "status",
                                status_names[view.current.status], "released",
                                (json_int_t)released));
}
