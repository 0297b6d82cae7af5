/* The coordinator decides when to audit, take a snapshot and prune, carries out `replica sync` and
 * `replica verify`, and records what goes wrong. */
#include <stdlib.h>

#include "app/replica/replica_status.h"
#include "base/clock.h"
#include "jobs/replica/threads.h"

/* In units of replica_minute_ms. A snapshot starts early enough to be there within the hour. An
 * idle library gets one a day, because snapshots age only by later ones. */
#define SNAPSHOT_MINUTES 50
#define DAY_MINUTES 1440

#define LOOK_EVERY_MS SECOND_MS
#define FAILURES_UNTIL_PROBLEM 2

struct coordinator {
    struct replica_thread *thread;
    struct replicator *replicator;
    int64_t minute_ms;
    int64_t audited_ms; /* these two are 0 before the first time */
    int64_t pruned_originals_ms;
    int64_t change_count; /* at the last snapshot since the start, or -1 */
    bool owes_pruning;
    int64_t balance_at_ms;

    int failures; /* in a row */
    struct err error;
    int64_t try_again_ms;
    char problem[sizeof(struct err)]; /* as the database has it; "?" at the start */
};

struct progress {
    struct replica_state state;
    int64_t oldest_waiting_ms;
};

static bool read_progress(struct db *db, void *context, struct err *e) {
    struct progress *progress = context;
    return replica_state_read(db, &progress->state, e) &&
           originals_oldest_waiting(db, &progress->oldest_waiting_ms, e);
}

static bool is_daily_work_due(const struct coordinator *c, int64_t done_ms) {
    return !done_ms || clock_monotonic_ms() - done_ms >= DAY_MINUTES * c->minute_ms;
}

static bool audit(struct coordinator *c, struct err *e) {
    struct snapshot_lists lists;
    if (!replica_connect(c->thread, e) || !replica_list_snapshots(c->thread, &lists, e) ||
        !replica_audit(c->thread, e)) {
        return false;
    }
    c->audited_ms = clock_monotonic_ms();
    return true;
}

/* A long first upload gets its snapshots too, or what has arrived so far could not be restored. */
static bool check_snapshot_due(struct coordinator *c, bool *is_due, struct err *e) {
    struct progress progress;
    int64_t change_count = 0;
    if (!db_call_read(&c->thread->db, read_progress, &progress, e) ||
        !replica_read_change_count(c->thread, &change_count, e)) {
        return false;
    }
    const struct replica_state *state = &progress.state;
    int64_t last_ms = state->snapshot ? state->snapshot_ms : state->since_ms;
    int64_t minutes = llabs(clock_wall_ms() - last_ms) / c->minute_ms;
    bool has_changed = change_count != c->change_count || progress.oldest_waiting_ms;
    *is_due = minutes >= (has_changed ? SNAPSHOT_MINUTES : DAY_MINUTES) ||
              (!state->snapshot && !progress.oldest_waiting_ms);
    return true;
}

static bool take_snapshot(struct coordinator *c, struct err *e) {
    if (!replica_connect(c->thread, e) || !replica_take_snapshot(c->thread, &c->change_count, e))
        return false;
    c->owes_pruning = true;
    return true;
}

struct pruned {
    int64_t snapshots;
    int64_t originals;
};

static bool prune(struct coordinator *c, struct pruned *pruned, struct err *e) {
    if (!replica_prune_snapshots(c->thread, &pruned->snapshots, e)) return false;
    if (is_daily_work_due(c, c->pruned_originals_ms)) {
        if (!replica_prune_originals(c->thread, &pruned->originals, e)) return false;
        c->pruned_originals_ms = clock_monotonic_ms();
    }
    c->owes_pruning = false;
    return true;
}

static bool take_snapshot_if_due(struct coordinator *c, struct err *e) {
    bool is_due = false;
    return check_snapshot_due(c, &is_due, e) && (!is_due || take_snapshot(c, e));
}

static bool balance(struct coordinator *c, bool *has_more, struct err *e) {
    if (!replica_repair_lost(c->thread, e) || !replica_balance(c->thread, has_more, e))
        return false;
    c->balance_at_ms = *has_more ? 0 : clock_monotonic_ms() + c->minute_ms;
    return true;
}

static bool do_what_is_due(struct coordinator *c, struct err *e) {
    if (c->failures > 0 && !replica_connect(c->thread, e)) return false;
    if (is_daily_work_due(c, c->audited_ms) && !audit(c, e)) return false;
    if (!take_snapshot_if_due(c, e)) return false;
    if (c->owes_pruning && !prune(c, &(struct pruned){0}, e)) return false;
    if (!replica_save_uses(c->thread, e)) return false;
    return clock_monotonic_ms() < c->balance_at_ms || balance(c, &(bool){false}, e);
}

/* Copies the senders' last error, if they keep failing. */
static bool check_senders(struct replicator *r, struct err *e) {
    pthread_mutex_lock(&r->lock);
    bool ok = r->send_failures < FAILURES_UNTIL_PROBLEM;
    if (!ok) *e = r->send_error;
    pthread_mutex_unlock(&r->lock);
    return ok;
}

static void forget_send_failures(struct replicator *r) {
    pthread_mutex_lock(&r->lock);
    r->send_failures = 0;
    r->send_again_ms = 0;
    pthread_mutex_unlock(&r->lock);
    replicator_wake(r);
}

/* One round of waiting for the senders during a command, which may take days. */
static bool wait_a_little(struct coordinator *c, struct err *e) {
    struct replicator *r = c->replicator;
    pthread_mutex_lock(&r->lock);
    replicator_wait(r, &r->wake_coordinator, LOOK_EVERY_MS / 4);
    pthread_mutex_unlock(&r->lock);
    if (r->is_stopping) return fail(e, ERR_BUSY, "the server is stopping");
    struct arena before = c->thread->arena;
    bool ok = check_senders(r, e);
    if (ok && r->is_started && c->audited_ms) ok = take_snapshot_if_due(c, e);
    arena_rewind(&c->thread->arena, before);
    return ok;
}

static bool wait_until_all_are_sent(struct coordinator *c, struct err *e) {
    for (struct arena before = c->thread->arena;; arena_rewind(&c->thread->arena, before)) {
        struct progress progress;
        if (!db_call_read(&c->thread->db, read_progress, &progress, e)) return false;
        if (!progress.oldest_waiting_ms) return true;
        replicator_wake(c->replicator);
        if (!wait_a_little(c, e)) return false;
    }
}

static bool balance_fully(struct coordinator *c, struct err *e) {
    bool ok = replica_save_uses(c->thread, e);
    for (bool has_more = true; ok && has_more;) {
        struct arena before = c->thread->arena;
        ok = balance(c, &has_more, e) && (!has_more || wait_a_little(c, e));
        arena_rewind(&c->thread->arena, before);
    }
    return ok;
}

static bool count_unsendable(struct db *db, void *count, struct err *e) {
    return originals_count_unsendable(db, count, e);
}

static bool sync_all(struct coordinator *c, json_t **report, struct err *e) {
    struct replica_thread *t = c->thread;
    struct replicator *r = c->replicator;
    int64_t sent_before = r->sent;
    int64_t bytes_before = r->sent_bytes;
    int64_t unsendable = 0;
    if (!audit(c, e) || !wait_until_all_are_sent(c, e) || !take_snapshot(c, e) ||
        !db_call_read(&t->db, count_unsendable, &unsendable, e)) {
        return false;
    }
    if (unsendable > 0)
        return fail(e, ERR_CONFLICT, "%s", replica_explain_unsendable(&t->arena, unsendable));

    struct pruned pruned = {0};
    struct progress progress;
    c->pruned_originals_ms = 0;
    if (!prune(c, &pruned, e) || !balance_fully(c, e) ||
        !db_call_read(&t->db, read_progress, &progress, e))
        return false;
    /* clang-format off */
    *report = json_pack("{ss? sI sI sI sI sI}",
        "snapshot", progress.state.snapshot,
        "sent", (json_int_t)(r->sent - sent_before),
        "sentBytes", (json_int_t)(r->sent_bytes - bytes_before),
        "snapshotsRemoved", (json_int_t)pruned.snapshots,
        "originalsRemoved", (json_int_t)pruned.originals,
        "foreignSnapshots", (json_int_t)progress.state.foreign_snapshots);
    /* clang-format on */
    return true;
}

/* The senders use `v` until none of them is at work on it, also after a failure here. */
static bool verify_originals(struct coordinator *c, struct verification *v, struct err *e) {
    struct replicator *r = c->replicator;
    bool ok = true;
    pthread_mutex_lock(&r->lock);
    r->verification = v;
    while (v->has_more || v->in_progress > 0) {
        pthread_mutex_unlock(&r->lock);
        replicator_wake(r);
        struct err why;
        if (!wait_a_little(c, &why) && ok) ok = fail(e, why.code, "%s", why.text);
        pthread_mutex_lock(&r->lock);
        if (!ok) v->has_more = false;
    }
    r->verification = NULL;
    pthread_mutex_unlock(&r->lock);
    return ok && (v->err.code == ERR_NONE || fail(e, v->err.code, "%s", v->err.text));
}

static bool verify_all(struct coordinator *c, json_t **report, struct err *e) {
    struct verification v = {.has_more = true, .findings = json_array()};
    bool ok = replica_connect(c->thread, e) && wait_until_all_are_sent(c, e) &&
              verify_originals(c, &v, e) && replica_verify_snapshots(c->thread, &v, e);
    /* clang-format off */
    if (ok) *report = json_pack("{sI sI sI sI sI sO}",
        "checked", (json_int_t)v.checked,
        "checkedBytes", (json_int_t)v.checked_bytes,
        "missing", (json_int_t)v.missing,
        "damaged", (json_int_t)v.damaged,
        "repaired", (json_int_t)v.repaired,
        "findings", v.findings);
    /* clang-format on */
    json_decref(v.findings);
    return ok;
}

static bool save_problem(struct db *db, void *problem, struct err *e) {
    return replica_state_set_problem(db, *(const char *)problem ? problem : NULL, e);
}

/* The senders' failures stop counting once nothing waits, since the photo may have been purged. */
static void record_problem(struct coordinator *c) {
    struct replica_thread *t = c->thread;
    struct err e = c->error;
    struct err ignored;
    struct progress progress;
    bool has_problem = c->failures > 0;
    if (!has_problem && !check_senders(c->replicator, &e)) {
        has_problem =
            !db_call_read(&t->db, read_progress, &progress, &ignored) || progress.oldest_waiting_ms;
    }
    char *problem = text_repair(&t->arena, has_problem ? e.text : "", sizeof e.text);
    if (c->replicator->is_stopping || text_equal(problem, c->problem)) return;
    if (has_problem) LOG(LOG_ERROR, "replication is failing", LOG_TEXT("error", problem));
    if (db_call_write(&t->db, save_problem, problem, &ignored)) TEXT_COPY(c->problem, problem);
}

static void end_round(struct coordinator *c, bool ok, const struct err *e) {
    c->failures = ok ? 0 : c->failures + 1;
    if (!ok) c->error = *e;
    c->try_again_ms =
        ok ? 0 : clock_monotonic_ms() + replicator_backoff_ms(c->replicator, c->failures);
}

/* A command's failure is reported as the store's, whatever its cause, so that a key which the store
 * refuses is not taken for the caller's own. */
static void run_command(struct coordinator *c, struct replica_command *command) {
    struct replicator *r = c->replicator;
    struct err e;
    forget_send_failures(r);
    bool ok =
        r->is_stopping
            ? fail(&e, ERR_BUSY, "the server is stopping")
            : (command->kind == REPLICA_SYNC ? sync_all : verify_all)(c, &command->report, &e);
    if (!ok) err_set(&command->err, ERR_RECEIVER, "%s", e.text);
    end_round(c, ok, &e);
    record_problem(c);

    pthread_mutex_lock(&r->lock);
    STAILQ_REMOVE_HEAD(&r->commands, link);
    STAILQ_INSERT_TAIL(&r->ended_commands, command, link);
    pthread_mutex_unlock(&r->lock);
    uv_async_send(&r->command_ended);
}

static void run_round(struct coordinator *c) {
    struct err e;
    replicator_wake(c->replicator); /* the senders may have yielded to new photos */
    if (!check_senders(c->replicator, &e) && e.code == ERR_GONE) c->audited_ms = 0;
    if (clock_monotonic_ms() >= c->try_again_ms) end_round(c, do_what_is_due(c, &e), &e);
    record_problem(c);
}

void coordinator_run(struct replica_thread *t) {
    struct replicator *r = t->replicator;
    struct coordinator c = {t, r, replica_minute_ms(t->library->settings), .change_count = -1,
                            .problem = "?"};
    for (;;) {
        pthread_mutex_lock(&r->lock);
        if (STAILQ_EMPTY(&r->commands) && (c.audited_ms || c.failures || !r->is_started))
            replicator_wait(r, &r->wake_coordinator, SMALLER(LOOK_EVERY_MS, 10 * c.minute_ms));
        struct replica_command *command = STAILQ_FIRST(&r->commands);
        bool is_stopping = r->is_stopping;
        pthread_mutex_unlock(&r->lock);

        if (command) {
            run_command(&c, command);
        } else if (is_stopping) {
            return;
        } else if (r->is_started) {
            run_round(&c);
        }
        arena_release(&t->arena);
    }
}
