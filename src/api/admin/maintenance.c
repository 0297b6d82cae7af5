/* The admin routes for maintenance: reconcile, fsck, rerender, and the reports of backup and fsck
 * runs. Each request to reconcile or fsck is one batch. The caller sends its `next` as ?cursor=
 * until that is null. */
#include <stdlib.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/maintenance/maintenance_runs.h"
#include "app/maintenance/reconcile/reconcile.h"
#include "jobs/backfill.h"
#include "store/accounts/audit.h"
#include "store/maintenance/names.h"
#include "store/photos/versions.h"

static bool parse_cursor(const char *text, struct reconcile_cursor *cursor, struct err *e) {
    if (!text) return true;
    char *rest = NULL;
    cursor->version_key = strtoll(text, &rest, 10);
    if (*rest == '_') cursor->shard = strtoll(rest + 1, &rest, 10);
    return (!*rest && cursor->version_key >= RECONCILE_END && cursor->shard >= RECONCILE_END &&
            cursor->shard < BLOB_SHARDS) ||
           fail(e, ERR_INVALID, "?cursor= must be the `next` of an earlier answer.");
}

bool handle_reconcile_begin(struct request *r, struct err *e) {
    bool accepts_loss = false;
    if (!query_switch(r, "acceptLoss", &accepts_loss, e)) return false;
    r->state = reconcile_batch_new(r->library, r->arena,
                                   accepts_loss ? RECONCILE_ACCEPT_LOSS : RECONCILE_REQUESTED);
    store_run_gc(r->library->store); /* tries again on files that could not be removed */
    return true;
}

bool handle_fsck_begin(struct request *r, struct err *e) {
    bool repairs = false;
    if (!query_switch(r, "repair", &repairs, e)) return false;
    r->state =
        reconcile_batch_new(r->library, r->arena, repairs ? RECONCILE_REPAIR : RECONCILE_FSCK);
    return true;
}

bool handle_reconcile_read(struct request *r, struct err *e) {
    struct batch *batch = r->state;
    return parse_cursor(query_text(r, "cursor"), &batch->cursor, e) &&
           reconcile_read(r->db, batch, e);
}

bool handle_reconcile_check(struct request *r, UNUSED struct err *e) {
    reconcile_check(r->state);
    return true;
}

/* A damaged database is not asked for names, since a failure would hide the findings. */
static bool add_finding(struct request *r, const struct finding *f, json_t *findings,
                        struct err *e) {
    json_t *json = json_pack("{ss ss sb ss sn}", "kind", f->kind, "subject", f->subject, "mended",
                             f->is_repaired, "outcome", f->outcome, "about");
    json_array_insert_new(findings, 0, json);
    return store_is_damaged(r->library->store) ||
           names_add(r->db, json, f->upload_id ? f->upload_id : f->subject, e);
}

bool handle_reconcile_write(struct request *r, struct err *e) {
    struct batch *batch = r->state;
    if (!reconcile_write(r->db, batch, e)) return false;

    json_t *findings = json_array();
    for (const struct finding *f = batch->findings; f; f = f->next) {
        if (add_finding(r, f, findings, e)) continue;
        json_decref(findings);
        return false;
    }
    struct reconcile_cursor next = batch->next;
    bool is_done = reconcile_is_last(batch) && !batch->has_more_due;
    const char *cursor =
        arena_printf(r->arena, "%lld_%lld", (long long)next.version_key, (long long)next.shard);
    return reply_list(r,
                      json_pack("{sI sI sI so}", "versions", (json_int_t)batch->versions_seen,
                                "files", (json_int_t)batch->files_seen, "pruned",
                                (json_int_t)batch->rows_pruned, "findings", findings),
                      is_done ? NULL : cursor);
}

bool handle_rerender(struct request *r, struct err *e) {
    int64_t revision = 0;
    int64_t counts[STATUS_COUNT] = {0};
    if (!backfill_rerun(r->db, r->settings, CONSUMER_RENDER, &revision, e)) return false;
    const char *subject = arena_printf(r->arena, "revision %lld", (long long)revision);
    return audit_add(r->db, "library.rerender", subject, NULL, e) &&
           versions_count_by_status(r->db, counts, e) &&
           reply_data(r, 202,
                      json_pack("{sI sI}", "revision", (json_int_t)revision, "photos",
                                (json_int_t)counts[STATUS_READY]));
}

struct run_report {
    bool is_running;
    const char *problem;
};

/* The end of an fsck is kept only in a file, so its request is answered here and never reaches the
 * writer. */
bool handle_maintenance_run_note(struct request *r, struct err *e) {
    struct run_report *report = REQUEST_STATE(r, struct run_report);
    int run = 0;
    if (!choose(r, "chore", r->params[0], maintenance_run_names, MAINTENANCE_COUNT, &run, e) ||
        !body_switch(r, "running", &report->is_running, e) ||
        !body_text(r, "problem", &report->problem, e)) {
        return false;
    }
    if (!report->is_running &&
        !maintenance_keep_problem(r->library, (enum maintenance_run)run, report->problem, e)) {
        return false;
    }
    return run == MAINTENANCE_BACKUP ? true : reply_empty(r, 204);
}

bool handle_maintenance_run_record(struct request *r, struct err *e) {
    const struct run_report *report = r->state;
    return (report->is_running ? maintenance_begin_backup(r->db, e)
                               : maintenance_end_backup(r->db, report->problem, e)) &&
           reply_empty(r, 204);
}
