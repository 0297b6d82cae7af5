/* The table of health rules, and the check behind each. */
#include "app/maintenance/health.h"
#include "app/maintenance/maintenance_runs.h"
#include "app/replica/replica_status.h"
#include "base/clock.h"
#include "store/maintenance/counters.h"
#include "store/maintenance/losses.h"
#include "store/photos/versions.h"
#include "store/queue/dead_letters.h"
#include "store/queue/lanes.h"

#define MESSAGE_MAX_BYTES 600

#define PAUSED "Until then the library is paused: it takes no upload, and removes nothing."
#define ORIGINALS_MISSING "The folder originals/ is missing, or many of its files are."
#define QUARANTINE_MISSING "The folder quarantine/ is missing, or many of its files are."
#define FILES_FIX \
    "Mount the disk or put the files back, and work goes on by itself. " PAUSED \
    " If they are lost for good, run `sleetgarden reconcile --accept-loss`."
#define DATABASE_OLD "The database is empty, older than the stored files, or another library's."
#define DATABASE_FIX \
    "Stop the server and put the current sleetgarden.db back, or restore a backup. " PAUSED \
    " If there is no newer database, run `sleetgarden reconcile --accept-loss`, which moves the " \
    "files that this one does not know to lost+found."

const char *health_explain_mass_loss(enum mass_loss kind) {
    if (kind == LOSS_OF_DATABASE) return DATABASE_OLD " " DATABASE_FIX;
    return kind == LOSS_OF_QUARANTINE ? QUARANTINE_MISSING " " FILES_FIX
                                      : ORIGINALS_MISSING " " FILES_FIX;
}

/* Fills in the result. It returns true, so that a check can end with it. */
static bool holds_if(struct health_result *r, bool holds, const char *message) {
    r->holds = holds;
    r->message = message;
    return true;
}

static bool database_damaged(const struct health_sources *s, struct health_result *r) {
    return holds_if(r, s->health->is_database_damaged,
                    "The database is damaged. Some requests fail, and no file is removed.");
}

static bool database_outdated(const struct health_sources *s, struct health_result *r) {
    return holds_if(r, s->health->mass_loss == LOSS_OF_DATABASE, DATABASE_OLD);
}

static bool files_missing(const struct health_sources *s, struct health_result *r) {
    enum mass_loss kind = s->health->mass_loss;
    if (kind == LOSS_OF_QUARANTINE) return holds_if(r, true, QUARANTINE_MISSING);
    return holds_if(r, kind == LOSS_OF_ORIGINALS, ORIGINALS_MISSING);
}

static bool originals_lost(const struct health_sources *s, struct health_result *r) {
    struct err e;
    int64_t count = 0;
    return losses_count(s->db, &count, &e) &&
           holds_if(r, count > 0,
                    arena_printf(s->arena, "%lld %s missing or damaged.", (long long)count,
                                 count == 1 ? "original is" : "originals are"));
}

static bool fsck_failed(const struct health_sources *s, struct health_result *r) {
    const char *problem = maintenance_last_problem(s->arena, s->settings, MAINTENANCE_FSCK);
    return holds_if(r, problem != NULL, problem);
}

static bool backup_failed(const struct health_sources *s, struct health_result *r) {
    struct err e;
    const char *problem = NULL;
    return maintenance_backup_problem(s->db, s->settings, s->blobs, &problem, &e) &&
           holds_if(r, problem != NULL, problem);
}

static bool baseline_only(const struct health_sources *s, struct health_result *r) {
    const struct scanner_health *scanner = &s->health->scanner;
    bool holds = s->health->has_runner
                     ? scanner->worker.state == WORKER_READY && !scanner->has_official_signatures
                     : !official_signatures_are_installed(s->settings);
    const char *advice =
        s->settings->signature_dirs.paths[0]
            ? "They are loaded as soon as freshclam has downloaded them. If it is not installed, "
              "run `sudo apt install clamav-freshclam`."
            : "They cannot be loaded while signature_dirs is none.";
    return holds_if(
        r, holds,
        arena_printf(
            s->arena,
            "Real malware will not be caught: ClamAV's official signatures are not installed, and "
            "the built-in baseline knows only the EICAR test file. %s",
            advice));
}

static bool worker_down(const struct health_sources *s, struct health_result *r, const char *name,
                        const struct worker_health *worker) {
    r->is_unsettled = worker->state == WORKER_STARTING;
    const char *message = arena_printf(s->arena, "The %s is down, and photos wait: %s", name,
                                       r->is_unsettled ? "it is starting." : worker->problem);
    return s->health->has_runner && holds_if(r, worker->state != WORKER_READY,
                                             text_repair(s->arena, message, MESSAGE_MAX_BYTES));
}

static bool scanner_down(const struct health_sources *s, struct health_result *r) {
    return worker_down(s, r, "scanner", &s->health->scanner.worker);
}

static bool renderer_down(const struct health_sources *s, struct health_result *r) {
    return worker_down(s, r, "renderer", &s->health->renderer);
}

static bool is_up(const struct health_sources *s, const struct worker_health *worker) {
    return s->health->has_runner && worker->state == WORKER_READY;
}

static bool unconfined(const struct health_sources *s, struct health_result *r) {
    const struct worker_health *worker = &s->health->renderer;
    return is_up(s, worker) &&
           holds_if(r, !worker->has_seccomp,
                    "The workers are not confined: this system has no seccomp, and "
                    "allow_unconfined is on. A hostile file could take over the account that runs "
                    "the server.");
}

static bool less_confined(const struct health_sources *s, struct health_result *r) {
    const struct worker_health *worker = &s->health->renderer;
    return is_up(s, worker) &&
           holds_if(r, worker->has_seccomp && !worker->has_landlock,
                    "The scanner is less confined, and so is ffmpeg: this kernel has no Landlock, "
                    "so a hostile file that took one over could reach the data folder. Linux 5.13 "
                    "and later have it.");
}

static bool signatures_stale(const struct health_sources *s, struct health_result *r) {
    int64_t built_ms = s->health->scanner.signatures_built_ms;
    const char *message = arena_printf(
        s->arena,
        "The virus signatures are %lld days old, so newer malware will not be caught. Check "
        "that freshclam runs; what it fetches is loaded by itself.",
        (long long)((clock_wall_ms() - built_ms) / DAY_MS));
    return is_up(s, &s->health->scanner.worker) &&
           holds_if(r, built_ms && signatures_are_stale(built_ms), message);
}

static bool signatures_broken(const struct health_sources *s, struct health_result *r) {
    const struct scanner_health *scanner = &s->health->scanner;
    const char *message = arena_printf(
        s->arena,
        "The new virus signatures cannot be loaded, so photos are scanned with the old ones: %s",
        scanner->update_problem);
    return is_up(s, &scanner->worker) && holds_if(r, *scanner->update_problem, message);
}

static bool lane_stopped(const struct health_sources *s, const struct lane_health *lane,
                         struct health_result *r) {
    const char *message = arena_printf(s->arena, "The %s lane has stopped, and photos wait: %s",
                                       lane->name, lane->problem);
    const struct consumer_row *consumer = consumer_named(lane->name);
    return consumer->job_kind != JOB_DELIVERY && !consumer->is_background &&
           holds_if(r, *lane->problem, text_repair(s->arena, message, MESSAGE_MAX_BYTES));
}

static const char *label_of(const struct health_sources *s, const char *name) {
    struct err e;
    struct lane_list lanes;
    const struct listed_lane *lane =
        s->db && lanes_list(s->db, &lanes, &e) ? lane_list_find(&lanes, name) : NULL;
    return lane ? lane->label : name;
}

/* Only a delivery can tell, so a receiver that has not been tried since the start is left out. */
static bool receiver_down(const struct health_sources *s, const struct lane_health *lane,
                          struct health_result *r) {
    if (consumer_named(lane->name)->job_kind != JOB_DELIVERY || !lane->was_tried) return false;
    const char *label = label_of(s, lane->name);
    r->resolved = arena_printf(s->arena, "the receiver %s is back", label);
    return holds_if(r, *lane->problem,
                    arena_printf(s->arena, "The receiver %s is down, and its events wait: %s",
                                 label, lane->problem));
}

static bool uploads_paused(const struct health_sources *s, struct health_result *r) {
    struct err e;
    bool is_paused = false;
    return pauses_has(s->db, PAUSE_UPLOADS, &is_paused, &e) &&
           holds_if(r, is_paused, "An admin has paused uploads.");
}

static bool disk_full(const struct health_sources *s, struct health_result *r) {
    struct err e;
    return holds_if(r, !blobs_check_space(s->blobs, 1, &e),
                    "The disk is nearly full (min_free), so uploads are refused.");
}

static bool disk_low(const struct health_sources *s, struct health_result *r) {
    struct err e;
    int64_t free_bytes = blobs_free_bytes(s->blobs);
    return holds_if(r, disk_is_low(free_bytes, s->settings) || !blobs_check_space(s->blobs, 0, &e),
                    arena_printf(s->arena,
                                 "The disk has %s free, and uploads stop at %s (min_free).",
                                 text_of_size(free_bytes).text,
                                 text_of_size(s->settings->min_free_bytes).text));
}

static bool dead_letters(const struct health_sources *s, struct health_result *r) {
    struct err e;
    int64_t counts[FAILURE_CLASS_COUNT] = {0};
    if (!dead_letters_count(s->db, counts, &e) ||
        !counters_sum(s->db, "events_dead_lettered_total", &r->occurrences, &e)) {
        return false;
    }
    long long total = 0;
    const char *list = "";
    for (enum failure_class each = 0; each < FAILURE_CLASS_COUNT; each++) {
        if (counts[each] == 0) continue;
        list = arena_printf(s->arena, "%s%s%lld %s", list, total ? ", " : "",
                            (long long)counts[each], failure_class_names[each]);
        total += counts[each];
    }
    r->title = arena_printf(s->arena, "%lld dead %s", total, total == 1 ? "letter" : "letters");
    return holds_if(
        r, total > 0,
        arena_printf(s->arena, "Dead letters are waiting: %s. Run `sleetgarden dlq list`.", list));
}

static bool photos_blocked(const struct health_sources *s, struct health_result *r) {
    struct err e;
    int64_t counts[STATUS_COUNT] = {0};
    if (!versions_count_by_status(s->db, counts, &e)) return false;
    long long blocked = r->occurrences = counts[STATUS_BLOCKED];
    return holds_if(
        r, blocked > 0,
        arena_printf(s->arena, "%lld stored %s blocked as malware. `sleetgarden audit` names them.",
                     blocked, blocked == 1 ? "file is" : "files are"));
}

#define FAULT_OUTLETS (SHOWS_AS_WARNING | SHOWS_AS_FAULT | SHOWS_AS_ALERT)
#define ASK_STATUS " `sleetgarden status` says why."

/* /readyz tells a proxy whether the server can take, scan and render photos. A failed backup or one
 * lost file does not keep it from that, so those faults leave it at 200. */
/* clang-format off */
const struct health_rule health_rules[HEALTH_RULES_MAX + 1] = {
    {"database_damaged", FAULT_OUTLETS | SHOWS_IN_READYZ, database_damaged,
     .doctor_check = "database", .fix = "Run `sleetgarden fsck` to see the extent, check the disk, and restore a backup.",
     .title = "the database is damaged", .resolved = "the database is whole",
     .runbook = RUNBOOK("damaged-database"), .pace = ALERT_AT_ONCE},
    {"database_outdated", FAULT_OUTLETS | SHOWS_IN_READYZ, database_outdated,
     .doctor_check = "database", .fix = DATABASE_FIX,
     .title = "the database does not match the files", .resolved = "the database matches the files",
     .runbook = RUNBOOK("old-database"), .pace = ALERT_AT_ONCE},
    {"files_missing", FAULT_OUTLETS | SHOWS_IN_READYZ, files_missing,
     .doctor_check = "files", .fix = FILES_FIX,
     .title = "stored files are missing, and the library is paused", .resolved = "the library is no longer paused",
     .runbook = RUNBOOK("many-files-missing")},
    {"originals_lost", FAULT_OUTLETS, originals_lost, .needs_database = true,
     .doctor_check = "files", .fix = "`sleetgarden fsck` lists each. Copy it back from a backup, upload the same file again, or delete the photo for good.",
     .title = "originals are missing or damaged", .resolved = "no original is known to be lost",
     .runbook = RUNBOOK("missing-payload")},
    {"fsck_failed", FAULT_OUTLETS, fsck_failed, .needs_database = true,
     .doctor_check = "files", .fix = "`sleetgarden fsck` lists each fault with its fix; this ends when it finds none.",
     .title = "the library has faults", .resolved = "fsck finds no fault",
     .runbook = RUNBOOK("faults-found")},
    {"backup_failed", FAULT_OUTLETS, backup_failed, .needs_database = true,
     .doctor_check = "backups", .fix = "Remove the cause, and run `sleetgarden backup`.",
     .title = "the library is not backed up", .resolved = "the library is backed up",
     .runbook = RUNBOOK("no-backup")},
    {"replica_failed", FAULT_OUTLETS, replica_check_failed, .needs_database = true,
     .doctor_check = "backups", .fix = "It is tried again by itself; `sleetgarden replica sync` tries now.",
     .title = "the off-site copy is failing", .resolved = "the off-site copy works",
     .runbook = RUNBOOK("off-site-copy")},
    {"replica_behind", SHOWS_AS_WARNING | SHOWS_AS_ALERT, replica_check_behind, .needs_database = true,
     .title = "the off-site copy is behind", .resolved = "the off-site copy has caught up",
     .runbook = RUNBOOK("off-site-copy")},

    {"baseline_signatures_only", SHOWS_AS_WARNING, baseline_only,
     .title = "real malware will not be caught"},
    {"scanner_down", SHOWS_AS_WARNING | SHOWS_IN_READYZ | SHOWS_AS_ALERT, scanner_down,
     .summary = "The scanner is down, and photos wait." ASK_STATUS,
     .title = "the scanner is down", .resolved = "the scanner is up", .runbook = RUNBOOK("scanner-down")},
    {"renderer_down", SHOWS_AS_WARNING | SHOWS_IN_READYZ | SHOWS_AS_ALERT, renderer_down,
     .summary = "The renderer is down, and photos wait." ASK_STATUS,
     .title = "the renderer is down", .resolved = "the renderer is up", .runbook = RUNBOOK("scanner-down")},
    {"unconfined", SHOWS_AS_WARNING, unconfined, .title = "the workers are not confined"},
    {"less_confined", SHOWS_AS_WARNING, less_confined, .title = "the scanner is less confined"},
    {"signatures_stale", SHOWS_AS_WARNING | SHOWS_AS_ALERT, signatures_stale,
     .title = "the virus signatures are stale", .resolved = "the virus signatures are fresh", .pace = ALERT_AT_ONCE},
    {"signatures_broken", SHOWS_AS_WARNING | SHOWS_AS_ALERT, signatures_broken,
     .title = "an update of the virus signatures is broken", .resolved = "the virus signatures on disk are loaded",
     .runbook = RUNBOOK("scanner-down")},
    {"lane_stopped", SHOWS_AS_WARNING | SHOWS_IN_READYZ, .check_lane = lane_stopped,
     .summary = "A lane has stopped, and photos wait." ASK_STATUS, .title = "a lane has stopped"},
    {"receiver_down", SHOWS_AS_WARNING | SHOWS_AS_ALERT, .check_lane = receiver_down,
     .title = "a receiver of events is down", .runbook = RUNBOOK("receiver-down")},

    {"uploads_paused", SHOWS_IN_READYZ, uploads_paused, .needs_database = true, .refusal = ERR_PAUSED},
    {"disk_full", SHOWS_IN_READYZ, disk_full, .needs_database = true},
    {"disk_low", SHOWS_AS_ALERT, disk_low, .needs_database = true,
     .title = "the disk is low", .resolved = "the disk has room",
     .runbook = RUNBOOK("full-disk"), .pace = ALERT_AT_ONCE},
    {"dead_letters", SHOWS_AS_ALERT, dead_letters, .needs_database = true,
     .resolved = "no dead letter is waiting", .runbook = RUNBOOK("dead-letters"), .pace = ALERT_HOURLY},
    {"photos_blocked", SHOWS_AS_ALERT, photos_blocked, .needs_database = true,
     .title = "malware was found in the library", .resolved = "no photo is blocked",
     .runbook = RUNBOOK("blocked-photo"), .pace = ALERT_HOURLY},
};
/* clang-format on */
