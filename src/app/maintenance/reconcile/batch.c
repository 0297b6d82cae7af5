#include "app/maintenance/reconcile/batch.h"

#include "app/maintenance/health.h"
#include "store/maintenance/counters.h"

bool batch_may_repair(const struct batch *batch) {
    return batch->kind != RECONCILE_FSCK && !batch->is_held;
}

void batch_hold(struct batch *batch, enum mass_loss cause) {
    batch->is_held = true;
    if (batch->kind == RECONCILE_ROUTINE) return;
    batch_note(batch, "library_paused", "the library", false, health_explain_mass_loss(cause));
}

bool batch_is_in_use(const struct batch *batch, const char *upload_id) {
    const char **name = batch->in_use;
    while (*name && !text_equal(*name, upload_id)) name++;
    return *name;
}

bool batch_note(struct batch *batch, const char *kind, const char *subject, bool is_repaired,
                const char *outcome) {
    struct finding *finding = ARENA_NEW(batch->arena, struct finding);
    *finding = (struct finding){kind, text_repair(batch->arena, subject, 300), is_repaired, outcome,
                                .next = batch->findings};
    batch->findings = finding;
    return true;
}

bool batch_note_version(struct batch *batch, const char *kind, const struct version *v,
                        bool is_repaired, const char *outcome) {
    batch_note(batch, kind, v->photo.id, is_repaired, outcome);
    batch->findings->upload_id = arena_text(batch->arena, v->upload_id);
    return true;
}

bool batch_count(struct db *db, const char *kind, struct err *e) {
    if (text_equal(kind, "unknown_file") && !counter_increment(db, "orphans_total", "", e))
        return false;
    return counter_increment(db, "reconciler_mismatches_total",
                             arena_printf(db_arena(db), "kind=\"%s\"", kind), e);
}
