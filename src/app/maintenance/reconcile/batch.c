#include "app/maintenance/reconcile/batch.h"

#include "app/maintenance/health.h"
#include "store/accounts/audit.h"
#include "store/maintenance/counters.h"

struct pass *pass_new(struct library *library, struct arena *arena, enum pass_kind kind) {
    struct pass *pass = ARENA_NEW(arena, struct pass);
    *pass = (struct pass){.kind = kind,
                          .library = library,
                          .arena = arena,
                          .in_use = turns_list(&library->turns, arena)};
    return pass;
}

bool pass_may_mend(const struct pass *pass) {
    return pass->kind != PASS_FSCK && !pass->is_held;
}

static bool is_first_slice(const struct pass *pass) {
    return pass->cursor.version_key == 0 && pass->cursor.shard == 0;
}

void pass_hold(struct pass *pass, enum mass_loss cause) {
    pass->is_held = true;
    if (pass->kind == PASS_ROUTINE) return;
    pass_note(pass, "library_paused", "the library", false, health_explain_mass_loss(cause));
}

bool pass_is_in_use(const struct pass *pass, const char *upload_id) {
    const char **name = pass->in_use;
    while (*name && !text_equal(*name, upload_id)) name++;
    return *name;
}

bool pass_note(struct pass *pass, const char *kind, const char *subject, bool is_mended,
               const char *outcome) {
    struct finding *finding = ARENA_NEW(pass->arena, struct finding);
    *finding = (struct finding){kind, text_repair(pass->arena, subject, 300), is_mended, outcome,
                                pass->findings};
    pass->findings = finding;
    return true;
}

static bool does_upkeep(const struct pass *pass) {
    return pass->kind == PASS_ROUTINE || pass->kind == PASS_RECONCILE;
}

static bool checks_rows(const struct pass *pass) {
    return (pass->kind == PASS_FSCK || pass->kind == PASS_REPAIR) && is_first_slice(pass);
}

bool pass_read(struct db *db, struct pass *pass, struct err *e) {
    if (does_upkeep(pass) && !upkeep_read(db, pass, e)) return false;
    if (checks_rows(pass) && !row_checks_read(db, pass, e)) return false;
    struct loss_estimate estimate;
    if (!mass_loss_estimate(db, pass->library->blobs, &estimate, e)) return false;
    pass->suspects_mass_loss = estimate.kind != LOSS_NONE;
    return survey_read(db, pass, e) && strays_read(db, pass, e);
}

void pass_check(struct pass *pass) {
    if (does_upkeep(pass)) upkeep_check(pass);
    survey_check(pass);
    strays_check(pass);
}

bool pass_count(struct db *db, const char *kind, struct err *e) {
    return tally(db, "reconciler_mismatches_total", arena_printf(db_arena(db), "kind=\"%s\"", kind),
                 e) &&
           (!text_equal(kind, "unknown_file") || tally(db, "orphans_total", "", e));
}

static bool count_findings(struct db *db, const struct pass *pass, struct err *e) {
    for (const struct finding *f = pass->findings; f; f = f->next) {
        if (f->is_mended && !pass_count(db, f->kind, e)) return false;
    }
    return true;
}

/* A pass may change things only where the rows and the files can be believed. */
static bool hold_if_untrusted(struct db *db, struct pass *pass, struct err *e) {
    struct library *library = pass->library;
    if (store_is_damaged(library->store)) {
        pass->is_held = true;
        bool reports_damage = pass->kind == PASS_FSCK || pass->kind == PASS_REPAIR;
        return reports_damage || pass->kind == PASS_ROUTINE ||
               fail(e, ERR_CONFLICT,
                    "The database is damaged, so nothing was changed. Run `sleetgarden fsck`.");
    }
    if (pass->kind == PASS_ACCEPT_LOSS) {
        bool is_news = is_first_slice(pass) && library->mass_loss != LOSS_NONE;
        if (is_news && !audit_add(db, "library.accept_loss", "the library", NULL, e)) return false;
        return mass_loss_begin_accepting(db, library, e);
    }
    bool is_in_doubt = pass->suspects_mass_loss || !library_is_trusted(library);
    if (is_in_doubt && !mass_loss_check(db, library, e)) return false;
    pass->is_held = library->mass_loss != LOSS_NONE;
    if (pass->is_held && is_first_slice(pass)) pass_hold(pass, library->mass_loss);
    return true;
}

bool pass_write(struct db *db, struct pass *pass, struct err *e) {
    if (!hold_if_untrusted(db, pass, e)) return false;
    if (pass->is_held && pass->kind == PASS_ROUTINE) return true;

    if (checks_rows(pass) && !row_checks_write(db, pass, e)) return false;
    if (!strays_write(db, pass, e)) return false;
    if ((checks_rows(pass) || does_upkeep(pass)) && !jobless_write(db, pass, e)) return false;
    if (!survey_write(db, pass, e)) return false;
    if (does_upkeep(pass) && !pass->is_held && !upkeep_write(db, pass, e)) return false;
    if (pass->is_held) pass->has_more_due = false;

    bool is_last = pass->next.version_key == PASS_END && pass->next.shard == PASS_END;
    if (pass->kind == PASS_ACCEPT_LOSS && is_last && !mass_loss_end_accepting(db, pass->library, e))
        return false;
    return count_findings(db, pass, e);
}
