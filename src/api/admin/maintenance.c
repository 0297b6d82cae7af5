/* Care of the library, for admins. Each request to reconcile or fsck is one bounded pass; the
 * caller sends its `next` as ?cursor= until that is null. */
#include <stdlib.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/maintenance/maintenance_runs.h"
#include "app/maintenance/reconcile/batch.h"
#include "app/pipeline/rerender.h"
#include "store/photos/versions.h"

static bool parse_cursor(const char *text, struct pass_cursor *cursor, struct err *e) {
    if (!text) return true;
    char *rest = NULL;
    cursor->version_key = strtoll(text, &rest, 10);
    if (*rest == '_') cursor->shard = strtoll(rest + 1, &rest, 10);
    return (!*rest && cursor->version_key >= PASS_END && cursor->shard >= PASS_END &&
            cursor->shard < BLOB_SHARDS) ||
           fail(e, ERR_INVALID, "?cursor= must be the `next` of an earlier answer.");
}

bool care_begin_reconcile(struct request *r, struct err *e) {
    bool accepts_loss = false;
    if (!query_switch(r, "acceptLoss", &accepts_loss, e)) return false;
    r->state = pass_new(r->library, r->arena, accepts_loss ? PASS_ACCEPT_LOSS : PASS_RECONCILE);
    store_tidy(r->library->store); /* for files that would not go before */
    return true;
}

bool care_begin_fsck(struct request *r, struct err *e) {
    bool repairs = false;
    if (!query_switch(r, "repair", &repairs, e)) return false;
    r->state = pass_new(r->library, r->arena, repairs ? PASS_REPAIR : PASS_FSCK);
    return true;
}

bool care_read(struct request *r, struct err *e) {
    struct pass *pass = r->state;
    return parse_cursor(query_text(r, "cursor"), &pass->cursor, e) && pass_read(r->db, pass, e);
}

bool care_check(struct request *r, UNUSED struct err *e) {
    pass_check(r->state);
    return true;
}

bool care_write(struct request *r, struct err *e) {
    struct pass *pass = r->state;
    if (!pass_write(r->db, pass, e)) return false;

    json_t *findings = json_array();
    for (const struct finding *f = pass->findings; f; f = f->next) {
        json_array_insert_new(findings, 0,
                              json_pack("{ss ss sb ss}", "kind", f->kind, "subject", f->subject,
                                        "mended", f->is_mended, "outcome", f->outcome));
    }
    struct pass_cursor next = pass->next;
    bool is_done = next.version_key == PASS_END && next.shard == PASS_END && !pass->has_more_due;
    const char *cursor =
        arena_printf(r->arena, "%lld_%lld", (long long)next.version_key, (long long)next.shard);
    return reply_list(r,
                      json_pack("{sI sI sI so}", "versions", (json_int_t)pass->versions_seen,
                                "files", (json_int_t)pass->files_seen, "pruned",
                                (json_int_t)pass->rows_pruned, "findings", findings),
                      is_done ? NULL : cursor);
}

bool care_rerender(struct request *r, struct err *e) {
    int64_t revision = 0;
    int64_t counts[STATUS_COUNT] = {0};
    return rerender_start(r->db, &revision, e) && versions_count_by_status(r->db, counts, e) &&
           reply_data(r, 202,
                      json_pack("{sI sI}", "revision", (json_int_t)revision, "photos",
                                (json_int_t)counts[STATUS_READY]));
}

struct chore_news {
    bool is_running;
    const char *problem;
};

bool care_note_chore(struct request *r, struct err *e) {
    struct chore_news *news = REQUEST_STATE(r, struct chore_news);
    int chore = 0;
    return choose(r, "chore", r->params[0], chore_names, CHORE_COUNT, &chore, e) &&
           body_switch(r, "running", &news->is_running, e) &&
           body_text(r, "problem", &news->problem, e) &&
           (news->is_running ||
            chore_keep_problem(r->library, (enum chore)chore, news->problem, e)) &&
           (chore == CHORE_BACKUP || reply_empty(r, 204));
}

bool care_record_backup(struct request *r, struct err *e) {
    const struct chore_news *news = r->state;
    return (news->is_running ? chore_begin_backup(r->db, e)
                             : chore_end_backup(r->db, news->problem, e)) &&
           reply_empty(r, 204);
}
