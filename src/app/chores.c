#include "app/chores.h"

#include "base/clock.h"
#include "store/audit.h"
#include "store/meta.h"

#define BACKUP_OVERDUE_MS (2 * DAY_MS)
#define PROBLEM_MAX_BYTES 400

const char *const chore_names[CHORE_COUNT] = {"backup", "fsck"};

static const char *name_of(struct db *db, enum chore chore, const char *fact) {
    return arena_printf(db_arena(db), "%s_%s", chore_names[chore], fact);
}

bool chore_begin(struct db *db, enum chore chore, struct err *e) {
    return meta_set(db, name_of(db, chore, "is_running"), true, e);
}

bool chore_end(struct db *db, enum chore chore, const char *problem, struct err *e) {
    if (problem) problem = text_repair(db_arena(db), problem, PROBLEM_MAX_BYTES);
    return meta_set(db, name_of(db, chore, "is_running"), false, e) &&
           meta_set_text(db, name_of(db, chore, "problem"), problem ? problem : "", e) &&
           (problem || meta_set(db, name_of(db, chore, "succeeded_ms"), db_now_ms(db), e)) &&
           (chore != CHORE_BACKUP ||
            audit_add(db, "library.backup", problem ? "failed" : "done", problem, e));
}

static bool complain_if_overdue(struct db *db, const char **complaint, struct err *e) {
    int64_t succeeded_ms = 0;
    int64_t expected_ms = 0;
    if (!meta_get(db, "backup_succeeded_ms", &succeeded_ms, e) ||
        !meta_get(db, "backup_expected_since_ms", &expected_ms, e)) {
        return false;
    }
    if (db_now_ms(db) - (succeeded_ms ? succeeded_ms : expected_ms) < BACKUP_OVERDUE_MS)
        return true;
    *complaint = succeeded_ms
                     ? arena_printf(db_arena(db), "A backup is overdue: the last was on %.10s.",
                                    clock_rfc3339(succeeded_ms).text)
                     : "A backup is overdue: backup_dir is set, but none has been made.";
    return true;
}

bool chore_complaint(struct db *db, struct library *library, enum chore chore,
                     const char **complaint, struct err *e) {
    int64_t is_running = 0;
    const char *problem = "";
    *complaint = NULL;
    if (!meta_get(db, name_of(db, chore, "is_running"), &is_running, e) ||
        (!meta_get_text(db, name_of(db, chore, "problem"), &problem, e) &&
         e->code != ERR_NOT_FOUND)) {
        return false;
    }
    if (is_running && !blobs_are_pinned(library->blobs)) problem = "it was cut off";
    if (*problem) {
        *complaint = arena_printf(db_arena(db), "The last %s failed: %s%s", chore_names[chore],
                                  problem, text_ends_with(problem, ".") ? "" : ".");
        return true;
    }
    return chore != CHORE_BACKUP || !library->settings->backup_dir ||
           complain_if_overdue(db, complaint, e);
}
