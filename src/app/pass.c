#include "app/pass.h"
#include "store/tallies.h"

struct pass *pass_new(struct library *library, struct arena *arena, enum pass_kind kind) {
    struct pass *pass = ARENA_NEW(arena, struct pass);
    *pass = (struct pass){.kind = kind,
                          .library = library,
                          .arena = arena,
                          .in_use = turns_list(&library->turns, arena)};
    return pass;
}

bool pass_may_mend(const struct pass *pass) {
    return pass->kind != PASS_FSCK;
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
    return !does_upkeep(pass) && pass->cursor.version_key == 0 && pass->cursor.shard == 0;
}

bool pass_read(struct db *db, struct pass *pass, struct err *e) {
    return (!does_upkeep(pass) || upkeep_read(db, pass, e)) &&
           (!checks_rows(pass) || row_checks_read(db, pass, e)) && survey_read(db, pass, e) &&
           strays_read(db, pass, e);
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

bool pass_write(struct db *db, struct pass *pass, struct err *e) {
    return (!checks_rows(pass) || row_checks_write(db, pass, e)) && strays_write(db, pass, e) &&
           (!(checks_rows(pass) || does_upkeep(pass)) || jobless_write(db, pass, e)) &&
           survey_write(db, pass, e) && (!does_upkeep(pass) || upkeep_write(db, pass, e)) &&
           count_findings(db, pass, e);
}
