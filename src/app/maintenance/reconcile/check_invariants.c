/* The part of fsck that holds the rows against each other. */
#include "app/maintenance/database_damage.h"
#include "app/maintenance/reconcile/batch.h"
#include "store/accounts/audit.h"
#include "store/maintenance/invariants.h"

#define BREACHES_SHOWN 20

struct row_checks {
    const struct invariant *invariant;
    const char *breaches[BREACHES_SHOWN];
    size_t count;
    struct row_checks *next;
};

bool row_checks_read(struct db *db, struct pass *pass, struct err *e) {
    struct row_checks **last = &pass->row_checks;
    for (const struct invariant *invariant = invariants; invariant->name; invariant++) {
        struct row_checks *check = *last = ARENA_NEW(pass->arena, struct row_checks);
        check->invariant = invariant;
        last = &check->next;
        if (!invariant_check(db, invariant, check->breaches, BREACHES_SHOWN, &check->count, e)) {
            return fail(e, e->code, "checking for %s: %s", invariant->name, e->text);
        }
        if (text_equal(invariant->name, "database_damaged"))
            database_damage_set(pass->library, check->count > 0);
    }
    return true;
}

bool row_checks_write(struct db *db, struct pass *pass, struct err *e) {
    for (const struct row_checks *check = pass->row_checks; check; check = check->next) {
        const struct invariant *invariant = check->invariant;
        bool mends = check->count > 0 && invariant->repair && pass_may_mend(pass);
        if (mends && !(invariant_repair(db, invariant, e) &&
                       audit_add(db, "fsck.repair", invariant->name, NULL, e))) {
            return false;
        }
        const char *cure = invariant->repair ? "`fsck --repair` mends it" : invariant->advice;
        for (size_t i = 0; i < check->count; i++) {
            pass_note(pass, invariant->name, check->breaches[i], mends, mends ? "corrected" : cure);
        }
    }
    return true;
}
