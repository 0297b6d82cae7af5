#include "app/maintenance/reconcile/reconcile.h"

#include "store/accounts/audit.h"

#define IN(kind) (1U << RECONCILE_##kind)
#define TIMELY (IN(ROUTINE) | IN(REQUESTED))
#define THOROUGH (IN(FSCK) | IN(REPAIR))
#define ALL (TIMELY | THOROUGH | IN(ACCEPT_LOSS))

/* The checks, in the order in which they run, and the kinds of batch that have them. */
static const struct {
    const struct check *check;
    unsigned in_each_batch;
    unsigned in_first_batch; /* for a check that covers the whole library at once */
} checks[] = {
    {&reconcile_invariants, .in_first_batch = THOROUGH},
    {&reconcile_orphans, .in_each_batch = ALL},
    {&reconcile_jobs, .in_each_batch = TIMELY, .in_first_batch = THOROUGH},
    {&reconcile_files, .in_each_batch = ALL},
    {&reconcile_overdue, .in_each_batch = TIMELY},
};
_Static_assert(COUNT(checks) <= CHECKS_MAX, "each check has a place for its state");

struct batch *reconcile_batch_new(struct library *library, struct arena *arena,
                                  enum reconcile_kind kind) {
    struct batch *batch = ARENA_NEW(arena, struct batch);
    *batch = (struct batch){.kind = kind,
                            .library = library,
                            .arena = arena,
                            .in_use = keyed_locks_list(&library->keyed_locks, arena)};
    return batch;
}

static bool is_first_batch(const struct batch *batch) {
    return batch->cursor.version_key == 0 && batch->cursor.shard == 0;
}

bool reconcile_is_last(const struct batch *batch) {
    return batch->next.version_key == RECONCILE_END && batch->next.shard == RECONCILE_END;
}

static bool has_check(const struct batch *batch, size_t i) {
    unsigned kinds =
        checks[i].in_each_batch | (is_first_batch(batch) ? checks[i].in_first_batch : 0);
    return kinds & (1U << batch->kind);
}

bool reconcile_read(struct db *db, struct batch *batch, struct err *e) {
    for (size_t i = 0; i < COUNT(checks); i++) {
        const struct check *check = checks[i].check;
        if (!has_check(batch, i) || !check->read) continue;
        batch->states[i] = arena_new(batch->arena, check->state_size);
        if (!check->read(db, batch, batch->states[i], e)) return false;
    }
    struct loss_estimate estimate;
    if (!mass_loss_estimate(db, batch->library->blobs, &estimate, e)) return false;
    batch->suspects_mass_loss = estimate.kind != LOSS_NONE;
    return true;
}

void reconcile_check(struct batch *batch) {
    for (size_t i = 0; i < COUNT(checks); i++) {
        const struct check *check = checks[i].check;
        if (has_check(batch, i) && check->on_disk) check->on_disk(batch, batch->states[i]);
    }
}

static bool count_findings(struct db *db, const struct batch *batch, struct err *e) {
    for (const struct finding *f = batch->findings; f; f = f->next) {
        if (f->is_repaired && !batch_count(db, f->kind, e)) return false;
    }
    return true;
}

/* A batch changes nothing while the database is damaged, or many files are missing at once. */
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
        bool is_news = is_first_batch(batch) && library->mass_loss != LOSS_NONE;
        if (is_news && !audit_add(db, "library.accept_loss", "the library", NULL, e)) return false;
        return mass_loss_begin_accepting(db, library, e);
    }
    bool is_in_doubt = batch->suspects_mass_loss || !library_is_trusted(library);
    if (is_in_doubt && !mass_loss_check(db, library, e)) return false;
    batch->is_held = library->mass_loss != LOSS_NONE;
    if (batch->is_held && is_first_batch(batch)) batch_hold(batch, library->mass_loss);
    return true;
}

bool reconcile_write(struct db *db, struct batch *batch, struct err *e) {
    if (!hold_if_untrusted(db, batch, e)) return false;
    if (batch->is_held && batch->kind == RECONCILE_ROUTINE) return true;

    for (size_t i = 0; i < COUNT(checks); i++) {
        if (has_check(batch, i) && !checks[i].check->write(db, batch, batch->states[i], e))
            return false;
    }
    if (batch->is_held) batch->has_more_due = false;
    if (batch->kind == RECONCILE_ACCEPT_LOSS && reconcile_is_last(batch) &&
        !mass_loss_end_accepting(db, batch->library, e))
        return false;
    return count_findings(db, batch, e);
}
