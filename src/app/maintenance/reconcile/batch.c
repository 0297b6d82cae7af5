#include "app/maintenance/reconcile/batch.h"

#include "app/maintenance/health.h"
#include "store/accounts/audit.h"
#include "store/maintenance/counters.h"

struct batch *reconcile_batch_new(struct library *library, struct arena *arena,
                                  enum reconcile_kind kind) {
    struct batch *batch = ARENA_NEW(arena, struct batch);
    *batch = (struct batch){.kind = kind,
                            .library = library,
                            .arena = arena,
                            .in_use = keyed_locks_list(&library->keyed_locks, arena)};
    return batch;
}

bool reconcile_may_repair(const struct batch *batch) {
    return batch->kind != RECONCILE_FSCK && !batch->is_held;
}

static bool is_first_slice(const struct batch *batch) {
    return batch->cursor.version_key == 0 && batch->cursor.shard == 0;
}

void reconcile_hold(struct batch *batch, enum mass_loss cause) {
    batch->is_held = true;
    if (batch->kind == RECONCILE_ROUTINE) return;
    reconcile_note(batch, "library_paused", "the library", false, health_explain_mass_loss(cause));
}

bool reconcile_is_in_use(const struct batch *batch, const char *upload_id) {
    const char **name = batch->in_use;
    while (*name && !text_equal(*name, upload_id)) name++;
    return *name;
}

bool reconcile_note(struct batch *batch, const char *kind, const char *subject, bool is_repaired,
                    const char *outcome) {
    struct finding *finding = ARENA_NEW(batch->arena, struct finding);
    *finding = (struct finding){kind, text_repair(batch->arena, subject, 300), is_repaired, outcome,
                                batch->findings};
    batch->findings = finding;
    return true;
}

static bool expires(const struct batch *batch) {
    return batch->kind == RECONCILE_ROUTINE || batch->kind == RECONCILE_REQUESTED;
}

static bool checks_rows(const struct batch *batch) {
    return (batch->kind == RECONCILE_FSCK || batch->kind == RECONCILE_REPAIR) &&
           is_first_slice(batch);
}

bool reconcile_read(struct db *db, struct batch *batch, struct err *e) {
    if (expires(batch) && !expire_read(db, batch, e)) return false;
    if (checks_rows(batch) && !check_invariants_read(db, batch, e)) return false;
    struct loss_estimate estimate;
    if (!mass_loss_estimate(db, batch->library->blobs, &estimate, e)) return false;
    batch->suspects_mass_loss = estimate.kind != LOSS_NONE;
    return check_files_read(db, batch, e) && check_orphans_read(db, batch, e);
}

void reconcile_check(struct batch *batch) {
    if (expires(batch)) expire_on_disk(batch);
    check_files_on_disk(batch);
    check_orphans_on_disk(batch);
}

bool reconcile_count(struct db *db, const char *kind, struct err *e) {
    return counter_increment(db, "reconciler_mismatches_total",
                             arena_printf(db_arena(db), "kind=\"%s\"", kind), e) &&
           (!text_equal(kind, "unknown_file") || counter_increment(db, "orphans_total", "", e));
}

static bool count_findings(struct db *db, const struct batch *batch, struct err *e) {
    for (const struct finding *f = batch->findings; f; f = f->next) {
        if (f->is_repaired && !reconcile_count(db, f->kind, e)) return false;
    }
    return true;
}

/* A pass may change things only where the rows and the files can be believed. */
static bool hold_if_untrusted(struct db *db, struct batch *batch, struct err *e) {
    struct library *library = batch->library;
    if (store_is_damaged(library->store)) {
        batch->is_held = true;
        bool reports_damage = batch->kind == RECONCILE_FSCK || batch->kind == RECONCILE_REPAIR;
        return reports_damage || batch->kind == RECONCILE_ROUTINE ||
               fail(e, ERR_CONFLICT,
                    "The database is damaged, so nothing was changed. Run `sleetgarden fsck`.");
    }
    if (batch->kind == RECONCILE_ACCEPT_LOSS) {
        bool is_news = is_first_slice(batch) && library->mass_loss != LOSS_NONE;
        if (is_news && !audit_add(db, "library.accept_loss", "the library", NULL, e)) return false;
        return mass_loss_begin_accepting(db, library, e);
    }
    bool is_in_doubt = batch->suspects_mass_loss || !library_is_trusted(library);
    if (is_in_doubt && !mass_loss_check(db, library, e)) return false;
    batch->is_held = library->mass_loss != LOSS_NONE;
    if (batch->is_held && is_first_slice(batch)) reconcile_hold(batch, library->mass_loss);
    return true;
}

bool reconcile_write(struct db *db, struct batch *batch, struct err *e) {
    if (!hold_if_untrusted(db, batch, e)) return false;
    if (batch->is_held && batch->kind == RECONCILE_ROUTINE) return true;

    if (checks_rows(batch) && !check_invariants_write(db, batch, e)) return false;
    if (!check_orphans_write(db, batch, e)) return false;
    if ((checks_rows(batch) || expires(batch)) && !check_jobs_write(db, batch, e)) return false;
    if (!check_files_write(db, batch, e)) return false;
    if (expires(batch) && !batch->is_held && !expire_write(db, batch, e)) return false;
    if (batch->is_held) batch->has_more_due = false;

    bool is_last = batch->next.version_key == RECONCILE_END && batch->next.shard == RECONCILE_END;
    if (batch->kind == RECONCILE_ACCEPT_LOSS && is_last &&
        !mass_loss_end_accepting(db, batch->library, e))
        return false;
    return count_findings(db, batch, e);
}
