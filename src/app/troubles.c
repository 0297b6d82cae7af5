#include "app/troubles.h"

#include "app/chores.h"
#include "store/dead_letters.h"
#include "store/tallies.h"
#include "store/versions.h"

struct search {
    struct db *db;
    struct arena *arena;
    struct troubles *troubles;
    int64_t patience_ms; /* a restart is not worth waking anyone */
    int64_t quiet_ms;    /* nor is each swing of something that comes and goes */
};

static struct trouble *add(struct search *s, const char *name, bool holds) {
    struct trouble *trouble = &s->troubles->items[s->troubles->count++];
    *trouble = (struct trouble){.condition = {name, holds, s->patience_ms, s->quiet_ms, 0}};
    return trouble;
}

static bool add_dead_letters(struct search *s, struct err *e) {
    int64_t counts[FAILURE_CLASS_COUNT] = {0};
    int64_t ever = 0;
    if (!dead_letters_count(s->db, counts, e) ||
        !tallies_sum(s->db, "events_dead_lettered_total", &ever, e)) {
        return false;
    }
    int64_t total = 0;
    const char *list = "";
    for (enum failure_class each = 0; each < FAILURE_CLASS_COUNT; each++) {
        if (counts[each] == 0) continue;
        list = arena_printf(s->arena, "%s%s%lld %s", list, total ? ", " : "",
                            (long long)counts[each], failure_class_names[each]);
        total += counts[each];
    }

    struct trouble *t = add(s, "dead_letters", total > 0);
    t->condition = (struct condition){t->condition.name, total > 0, 0, HOUR_MS, ever};
    t->title =
        arena_printf(s->arena, "%lld dead %s", (long long)total, total == 1 ? "letter" : "letters");
    t->text =
        arena_printf(s->arena, "Dead letters are waiting: %s. Run `sleetgarden dlq list`; see %s.",
                     list, RUNBOOK("dead-letters"));
    t->relief = "no dead letter is waiting";
    return true;
}

static void add_worker(struct search *s, const char *name, const struct worker_health *worker) {
    if (worker->state == WORKER_STARTING) return;
    struct trouble *t =
        add(s, arena_printf(s->arena, "%s_down", name), worker->state != WORKER_READY);
    t->title = arena_printf(s->arena, "the %s is down", name);
    t->text = arena_printf(s->arena, "The %s is down, and photos wait: %s See %s.", name,
                           worker->problem, RUNBOOK("scanner-down"));
    t->relief = arena_printf(s->arena, "the %s is up", name);
}

static void add_signatures(struct search *s, const struct health *health) {
    if (health->scanner.worker.state != WORKER_READY) return;
    const char *complaint = health_stale_signatures(s->arena, health);
    struct trouble *t = add(s, "signatures_stale", complaint != NULL);
    t->condition.patience_ms = 0;
    t->title = "the virus signatures are stale";
    t->text = complaint;
    t->relief = "the virus signatures are fresh";

    complaint = health_refused_update(s->arena, health);
    t = add(s, "signatures_broken", complaint != NULL);
    t->title = "an update of the virus signatures is broken";
    t->text =
        complaint ? arena_printf(s->arena, "%s See %s.", complaint, RUNBOOK("scanner-down")) : NULL;
    t->relief = "the virus signatures on disk are loaded";
}

static bool add_blocked(struct search *s, struct err *e) {
    int64_t counts[STATUS_COUNT] = {0};
    if (!versions_count_by_status(s->db, counts, e)) return false;
    long long blocked = counts[STATUS_BLOCKED];
    struct trouble *t = add(s, "photos_blocked", blocked > 0);
    t->condition = (struct condition){t->condition.name, blocked > 0, 0, HOUR_MS, blocked};
    t->title = "malware was found in the library";
    t->text = arena_printf(
        s->arena, "%lld stored %s blocked as malware. `sleetgarden audit` names them; see %s.",
        blocked, blocked == 1 ? "file is" : "files are", RUNBOOK("blocked-photo"));
    t->relief = "no photo is blocked";
    return true;
}

static void add_disk(struct search *s, struct library *library) {
    int64_t free_bytes = blobs_free_bytes(library->blobs);
    int64_t floor_bytes = library->settings->min_free_bytes;
    struct err ignored;
    bool is_low = disk_is_low(free_bytes, library->settings) ||
                  !blobs_check_room(library->blobs, 0, &ignored);
    struct trouble *t = add(s, "disk_low", is_low);
    t->condition.patience_ms = 0;
    t->title = "the disk is low";
    t->text = arena_printf(
        s->arena, "The disk has %s free, and uploads stop at %s (min_free). See %s.",
        text_of_size(free_bytes).text, text_of_size(floor_bytes).text, RUNBOOK("full-disk"));
    t->relief = "the disk has room";
}

static bool add_chores(struct search *s, struct library *library, struct err *e) {
    const char *backup = NULL;
    const char *fsck = NULL;
    if (!chore_complaint(s->db, library, CHORE_BACKUP, &backup, e) ||
        !chore_complaint(s->db, library, CHORE_FSCK, &fsck, e)) {
        return false;
    }
    struct trouble *t = add(s, "backup_failed", backup != NULL);
    t->title = "the library is not backed up";
    t->text = backup ? arena_printf(s->arena, "%s See %s.", backup, RUNBOOK("no-backup")) : NULL;
    t->relief = "the library is backed up";

    t = add(s, "fsck_failed", fsck != NULL);
    t->title = "the library has faults";
    t->text = fsck ? arena_printf(s->arena, "%s See %s.", fsck, RUNBOOK("faults-found")) : NULL;
    t->relief = "fsck finds no fault";
    return true;
}

/* Only a delivery can tell, so one that has not been tried since the start is left out. */
static void add_receiver(struct search *s, const struct lane_health *lane) {
    if (!consumer_is_outside(consumer_of(lane->name)) || !lane->was_tried) return;
    struct trouble *t =
        add(s, arena_printf(s->arena, "receiver_down:%s", lane->name), *lane->problem);
    t->title = "a receiver of events is down";
    t->text = arena_printf(
        s->arena, "The receiver %s is down: %s. Its events are kept until it returns. See %s.",
        lane->name, lane->problem, RUNBOOK("receiver-down"));
    t->relief = arena_printf(s->arena, "the receiver %s is back", lane->name);
}

bool troubles_find(struct db *db, struct library *library, const struct health *health,
                   struct troubles *troubles, struct err *e) {
    int64_t pace_ms = SMALLER(library->settings->reconcile_every_ms, MINUTE_MS);
    struct search s = {db, db_arena(db), troubles, pace_ms / 6, 10 * pace_ms};
    troubles->count = 0;
    if (!add_dead_letters(&s, e) || !add_blocked(&s, e) || !add_chores(&s, library, e))
        return false;
    add_worker(&s, "scanner", &health->scanner.worker);
    add_worker(&s, "renderer", &health->renderer);
    add_signatures(&s, health);
    add_disk(&s, library);
    for (size_t i = 0; i < health->lane_count; i++) add_receiver(&s, &health->lanes[i]);
    return true;
}
