/* The check of `fsck` that compares the rows with each other, by store/maintenance/invariants.h. */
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

struct invariant_list {
    struct invariant_check *first;
};

static bool read_rows(struct db *db, struct batch *batch, void *state, struct err *e) {
    struct invariant_check **last = &((struct invariant_list *)state)->first;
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

static bool act_on_findings(struct db *db, struct batch *batch, void *state, struct err *e) {
    const struct invariant_list *list = state;
    for (const struct invariant_check *check = list->first; check; check = check->next) {
        const struct invariant *invariant = check->invariant;
        bool repairs = check->count > 0 && invariant->repair && batch_may_repair(batch);
        if (repairs && !(invariant_repair(db, invariant, e) &&
                         audit_add(db, "fsck.repair", invariant->name, NULL, e))) {
            return false;
        }
        const char *fix = invariant->repair ? "`fsck --repair` corrects it" : invariant->advice;
        for (size_t i = 0; i < check->count; i++) {
            batch_note(batch, invariant->name, check->breaches[i], repairs,
                       repairs ? "corrected" : fix);
        }
    }
    return true;
}

const struct check reconcile_invariants = {sizeof(struct invariant_list), read_rows, NULL,
                                           act_on_findings};
