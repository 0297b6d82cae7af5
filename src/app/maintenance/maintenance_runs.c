#include "app/maintenance/maintenance_runs.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/accounts/audit.h"
#include "store/db/meta.h"

#define BACKUP_OVERDUE_MS (2 * DAY_MS)
#define PROBLEM_MAX_BYTES 400

const char *const maintenance_run_names[MAINTENANCE_COUNT] = {"backup", "fsck"};

static const char *problem_path(char path[PATH_MAX], const struct settings *settings,
                                enum maintenance_run maintenance_run) {
    snprintf(path, PATH_MAX, "%s/%s.failed", settings->data,
             maintenance_run_names[maintenance_run]);
    return path;
}

/* The file is written in place, and not through durable_publish. On a full disk it then stays
 * empty, which still raises the alert. */
bool maintenance_keep_problem(struct library *library, enum maintenance_run maintenance_run,
                              const char *problem, struct err *e) {
    char path[PATH_MAX];
    problem_path(path, library->settings, maintenance_run);
    if (!problem) return unlink(path) == 0 || errno == ENOENT || fail_errno(e, "chore.clear");
    FILE *file = fopen(path, "we");
    if (!file) return fail_errno(e, "chore.note");
    fputs(problem, file);
    if (fflush(file) == 0) fsync(fileno(file));
    fclose(file);
    return true;
}

static const char *describe_failure(struct arena *a, enum maintenance_run maintenance_run,
                                    const char *problem) {
    return arena_printf(a, "The last %s failed: %s%s", maintenance_run_names[maintenance_run],
                        problem, text_ends_with(problem, ".") ? "" : ".");
}

const char *maintenance_last_problem(struct arena *a, const struct settings *settings,
                                     enum maintenance_run maintenance_run) {
    char path[PATH_MAX];
    char text[PROBLEM_MAX_BYTES + 1];
    FILE *file = fopen(problem_path(path, settings, maintenance_run), "re");
    if (!file) return NULL;
    bool has_text = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    return describe_failure(a, maintenance_run,
                            has_text ? text_repair(a, text, PROBLEM_MAX_BYTES)
                                     : "run it again to see why");
}

bool maintenance_begin_backup(struct db *db, struct err *e) {
    return meta_set(db, "backup_is_running", true, e);
}

bool maintenance_end_backup(struct db *db, const char *problem, struct err *e) {
    if (problem) problem = text_repair(db_arena(db), problem, PROBLEM_MAX_BYTES);
    return meta_set(db, "backup_is_running", false, e) &&
           (problem || meta_set(db, "backup_succeeded_ms", db_now_ms(db), e)) &&
           audit_add(db, "library.backup", problem ? "failed" : "done", problem, e);
}

bool maintenance_last_good_backup(struct db *db, int64_t *wall_ms, struct err *e) {
    return meta_get(db, "backup_succeeded_ms", wall_ms, e);
}

/* A time in the future comes from a wrong clock, and must not hide a timer that has stopped. */
static bool check_overdue(struct db *db, const char **problem, struct err *e) {
    int64_t succeeded_ms = 0;
    int64_t expected_ms = 0;
    if (!maintenance_last_good_backup(db, &succeeded_ms, e) ||
        !meta_get(db, "backup_expected_since_ms", &expected_ms, e)) {
        return false;
    }
    if (llabs(db_now_ms(db) - (succeeded_ms ? succeeded_ms : expected_ms)) < BACKUP_OVERDUE_MS)
        return true;
    *problem = succeeded_ms
                   ? arena_printf(db_arena(db), "A backup is overdue: the last was on %.10s.",
                                  clock_rfc3339(succeeded_ms).text)
                   : "A backup is overdue: backup_dir is set, but none has been made.";
    return true;
}

bool maintenance_backup_problem(struct db *db, const struct settings *settings, struct blobs *blobs,
                                const char **problem, struct err *e) {
    int64_t is_running = 0;
    *problem = maintenance_last_problem(db_arena(db), settings, MAINTENANCE_BACKUP);
    if (!meta_get(db, "backup_is_running", &is_running, e)) return *problem != NULL;
    if (is_running && !blobs_are_pinned(blobs))
        *problem = describe_failure(db_arena(db), MAINTENANCE_BACKUP, "it was cut off");
    return *problem || !settings->backup_dir || check_overdue(db, problem, e);
}
