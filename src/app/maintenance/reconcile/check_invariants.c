/* The part of fsck that holds the rows against each other. */
#include "app/maintenance/database_damage.h"
#include "app/maintenance/reconcile/batch.h"
#include "store/accounts/audit.h"
#include "store/maintenance/invariants.h"

#define BREACHES_SHOWN 20

struct invariant_check {
    const struct invariant *invariant;
    const char *breaches[BREACHES_SHOWN];
    size_t count;
    struct invariant_check *next;
};

bool check_invariants_read(struct db *db, struct batch *batch, struct err *e) {
    struct invariant_check **last = &batch->invariant_check;
    for (const struct invariant *invariant = invariants; invariant->name; invariant++) {
        struct invariant_check *check = *last = ARENA_NEW(batch->arena, struct invariant_check);
        check->invariant = invariant;
        last = &check->next;
        if (!invariant_check(db, invariant, check->breaches, BREACHES_SHOWN, &check->count, e)) {
            return fail(e, e->code, "checking for %s: %s", invariant->name, e->text);
        }
        if (text_equal(invariant->name, "database_damaged"))
            database_damage_set(batch->library, check->count > 0);
    }
    return true;
}

bool check_invariants_write(struct db *db, struct batch *batch, struct err *e) {
    for (const struct invariant_check *check = batch->invariant_check; check; check = check->next) {
        const struct invariant *invariant = check->invariant;
        bool repairs = check->count > 0 && invariant->repair && reconcile_may_repair(batch);
        if (repairs && !(invariant_repair(db, invariant, e) &&
                         audit_add(db, "fsck.repair", invariant->name, NULL, e))) {
            return false;
        }
        const char *cure = invariant->repair ? "`fsck --repair` mends it" : invariant->advice;
        for (size_t i = 0; i < check->count; i++) {
            reconcile_note(batch, invariant->name, check->breaches[i], repairs,
                           repairs ? "corrected" : cure);
        }
    }
    return true;
}
