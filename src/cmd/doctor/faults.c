/* The checks of `doctor` on the library itself: the faults of app/maintenance/health_rules.c. If a
 * server is running, it is asked for them. Otherwise the rules are applied through a read-only
 * connection. */
#include <string.h>

#include "app/maintenance/database_damage.h"
#include "app/maintenance/health.h"
#include "app/maintenance/maintenance_runs.h"
#include "app/maintenance/old_database.h"
#include "base/clock.h"
#include "cmd/doctor/doctor.h"

struct library_faults {
    enum integrity integrity;
    int64_t backup_ms;
    const char *messages[HEALTH_RULES_MAX]; /* for each rule that holds */
};

static enum mass_loss find_mass_loss(struct doctor *d, struct db *db, struct blobs *blobs) {
    struct err e;
    bool is_old = false;
    struct loss_estimate estimate;
    if (old_database_detect(db, d->settings->data, blobs, &is_old, &e) && is_old)
        return LOSS_OF_DATABASE;
    return mass_loss_estimate(db, blobs, &estimate, &e) ? estimate.kind : LOSS_NONE;
}

static void apply_rules(struct doctor *d, struct db *db, struct library_faults *faults) {
    struct blobs *blobs = blobs_open(d->folder_fd, d->settings->min_free_bytes);
    struct health health = {.is_database_damaged = faults->integrity == INTEGRITY_DAMAGED};
    if (db && !d->status) health.mass_loss = find_mass_loss(d, db, blobs);
    struct health_sources sources = {d->arena, &health, d->settings, db, blobs};
    struct health_report report = health_check(&sources, SHOWS_AS_FAULT);
    for (const struct health_result *it = report.items; it < report.items + report.count; it++) {
        if (it->holds) faults->messages[it->rule - health_rules] = it->message;
    }
    blobs_close(blobs);
}

/* Only a running server can tell a mass loss from files that it is moving just now. Its messages
 * end with the fix, which is cut off here, since `doctor` prints it on a line of its own. */
static void add_servers_faults(struct doctor *d, struct library_faults *faults) {
    json_t *warnings = json_object_get(d->status, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        json_t *warning = json_array_get(warnings, i);
        const char *code = json_string_value(json_object_get(warning, "code"));
        char *message =
            arena_text(d->arena, json_string_value(json_object_get(warning, "message")));
        for (const struct health_rule *rule = health_rules; message && rule->name; rule++) {
            if (!rule->fix || !text_equal(rule->name, code)) continue;
            char *fix = strstr(message, SAY(d, " %s", rule->fix));
            if (fix) *fix = '\0';
            faults->messages[rule - health_rules] = message;
        }
    }
}

/* `doctor` changes nothing, with one exception: it leaves a note of damage to the database, so that
 * the server stops removing files. */
static const struct library_faults *find_faults(struct doctor *d) {
    if (d->faults) return d->faults;
    struct library_faults *faults = d->faults = ARENA_NEW(d->arena, struct library_faults);
    const char *data = d->settings->data;
    enum integrity_depth depth = database_damage_is_noted(data) ? CHECK_EVERYTHING : CHECK_PAGES;
    faults->integrity = integrity_check(data, depth, NULL);
    if (faults->integrity == INTEGRITY_DAMAGED) database_damage_note(data);

    struct err e;
    struct db *db = inspection_open(data, d->arena, &e);
    if (db && !maintenance_last_good_backup(db, &faults->backup_ms, &e)) faults->backup_ms = 0;
    apply_rules(d, db, faults);
    inspection_close(db);
    add_servers_faults(d, faults);
    return faults;
}

/* Reports the faults that belong to the check that is running, and returns whether there are any.
 */
static bool report_faults(struct doctor *d) {
    const struct library_faults *faults = find_faults(d);
    bool has_any = false;
    for (const struct health_rule *rule = health_rules; rule->name; rule++) {
        const char *message = faults->messages[rule - health_rules];
        if (!message || !text_equal(rule->doctor_check, d->check)) continue;
        doctor_fault(d, message, rule->fix);
        has_any = true;
    }
    return has_any;
}

void check_database(struct doctor *d) {
    if (!d->can_open || report_faults(d)) return;
    if (d->faults->integrity == INTEGRITY_VALID) {
        doctor_pass(d, "Every page of its tables and indexes can be read.");
    } else {
        doctor_warn(d, "The database could not be checked.", "Run `sleetgarden fsck`.");
    }
}

void check_files(struct doctor *d) {
    if (!d->can_open || report_faults(d)) return;
    doctor_pass(d, "No stored file is known to be missing or damaged; `fsck` reads them all.");
}

void check_last_backup(struct doctor *d) {
    if (!d->can_open) return;
    bool has_fault = report_faults(d);
    if (d->faults->backup_ms) {
        doctor_pass(d, SAY(d, "The last good backup ended at %s.",
                           clock_rfc3339(d->faults->backup_ms).text));
    } else if (d->settings->backup_dir && !has_fault) {
        doctor_warn(d, "No backup has been made yet.", "Run `sleetgarden backup`.");
    }
}
