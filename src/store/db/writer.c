#include "store/db/writer.h"

#include "base/clock.h"
#include "base/failpoint.h"
#include "base/id.h"
#include "base/log.h"
#include "store/db/ballast.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/db/steady_clock.h"
#include "store/photos/sidecars.h"
#include "store/queue/change_events.h"
#include "store/queue/relay.h"
#include "store/search/index.h"

/* Sizes of the write-ahead log, in pages of 4 KiB. */
#define CHECKPOINT_FRAMES 1000
#define TRUNCATE_FRAMES 4000

/* A batch commits once its steps have taken this much processor time. The remaining steps wait for
 * the next batch, where those of other clients go first. */
#define BATCH_CPU_NS (50 * 1000000LL)

static struct db_step *step_of(struct task *task) {
    return CONTAINER_OF(task, struct db_step, task);
}

bool step_run(struct db_step *step, struct db *db) {
    db_act_for(db, step->arena, step->cause);
    db_read_clocks(db);
    bool ok = step->run(step, db, &step->err);
    if (ok) step->err.code = ERR_NONE;
    if (!ok && step->err.code == ERR_NONE) die("a step failed without an error");
    return ok;
}

/* Runs a step, and undoes it if it fails. False if the whole transaction is lost, which a full disk
 * can cause in any statement.
 *
 * The first step of a batch gets no savepoint, since a rollback undoes it as well. That matters for
 * large steps: under a savepoint SQLite keeps each changed page in a list that it walks after every
 * statement, so their time would grow with the square of their size. */
static bool run_undoably(struct db *db, struct db_step *step, bool is_first, struct err *e) {
    if (!is_first && !RUN(db, e, "SAVEPOINT step")) return false;
    bool ok = step_run(step, db);
    if (sqlite3_get_autocommit(db->handle)) {
        return ok ? fail(e, ERR_IO, "database: the transaction was lost")
                  : fail(e, step->err.code, "%s", step->err.text);
    }
    if (is_first) return ok || (RUN(db, e, "ROLLBACK") && RUN(db, e, "BEGIN IMMEDIATE"));
    if (!ok && !RUN(db, e, "ROLLBACK TO step")) return false;
    return RUN(db, e, "RELEASE step");
}

static bool commit(struct writer *writer, bool has_changes, struct err *e) {
    bool outdates_cache = writer->has_cache_triggers ? writer->outdates_cache : has_changes;
    writer->outdates_cache = false;
    writer->epoch += outdates_cache;
    bool ok = RUN(writer->db, e, "COMMIT");
    writer->epoch += outdates_cache;
    return ok;
}

/* Brings up to date what follows from the batch's steps. That work has a cause of its own, since
 * the last step's may be another account's, or none. */
static bool finish_batch(struct db *db, struct err *e) {
    struct arena arena = {0};
    const char *id = id_new(&arena);
    const struct cause cause = {"system", "writer", "(writer)", id, id};
    db_act_for(db, &arena, &cause);
    bool ok = sidecars_refresh(db, e) && change_events_append(db, e) && relay_publish(db, e) &&
              search_refresh(db, e);
    db_act_for(db, NULL, NULL);
    arena_release(&arena);
    return ok;
}

/* Runs a list of steps in one transaction, with one sync. Returns whether it made any change
 * durable. The steps that it has no time for are cut off the list, and left in *not_run. */
static bool transact(struct writer *writer, struct task *first, struct task **not_run) {
    struct db *db = writer->db;
    bool has_changes = false;
    struct err e = {0};
    bool ok = SYS("db.begin", 0, &e) && RUN(db, &e, "BEGIN IMMEDIATE");
    int64_t spent_ns = 0;
    for (struct task *task = first; ok && task; task = task->next) {
        int64_t began_ns = clock_thread_cpu_ns();
        int64_t changes_before = sqlite3_total_changes64(db->handle); /* counts undone ones too */
        ok = run_undoably(db, step_of(task), task == first, &e);
        has_changes |= step_of(task)->err.code == ERR_NONE &&
                       sqlite3_total_changes64(db->handle) != changes_before;
        task->cost_ns += clock_thread_cpu_ns() - began_ns;
        spent_ns += task->cost_ns;
        if (ok && task->next && (spent_ns >= BATCH_CPU_NS || step_of(task->next)->is_large)) {
            *not_run = task->next;
            task->next = NULL;
        }
    }

    if (ok && has_changes) ok = finish_batch(db, &e) && SYS("db.commit", 0, &e);
    ok = ok && steady_save(db, has_changes, &e) && commit(writer, has_changes, &e);
    if (ok) return has_changes;

    db_roll_back(db);
    LOG(LOG_ERROR, "a batch of writes failed", LOG_TEXT("error", e.text));
    if (e.code == ERR_FULL) ballast_tend(writer->folder_fd, true);
    for (struct task *task = first; task; task = task->next) step_of(task)->err = e;
    return false;
}

struct gc_run {
    struct db_step step;
    const struct store_hooks *hooks;
    bool has_more;
};

static bool run_gc_hook(struct db_step *step, struct db *db, struct err *e) {
    struct gc_run *gc_run = CONTAINER_OF(step, struct gc_run, step);
    return gc_run->hooks->gc(db, gc_run->hooks->context, &gc_run->has_more, e);
}

static void gc(struct writer *writer) {
    struct arena arena = {0};
    struct gc_run gc_run = {{.run = run_gc_hook, .arena = &arena}, &writer->hooks, false};
    struct task *not_run = NULL;
    bool has_changed = transact(writer, &gc_run.step.task, &not_run);
    if (gc_run.step.err.code != ERR_NONE) {
        LOG(LOG_WARN, "tidying failed", LOG_TEXT("error", gc_run.step.err.text));
    } else if (has_changed && gc_run.has_more) {
        writer->needs_gc = true;
    }
    arena_release(&arena);
}

/* A reader outside the gate, such as a backup or the check after a start, can take minutes. SQLite
 * would wait for it while every request is held back, so the log is truncated only if all of it
 * could be copied. Otherwise a later commit tries again. */
static int copy_log(sqlite3 *handle, bool must_truncate) {
    int frames = 0;
    int copied = 0;
    int result =
        sqlite3_wal_checkpoint_v2(handle, NULL, SQLITE_CHECKPOINT_PASSIVE, &frames, &copied);
    if (result != SQLITE_OK || !must_truncate || copied < frames) return result;
    return sqlite3_wal_checkpoint_v2(handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

/* SQLite can restart the write-ahead log only when no read is open, which may never happen on a
 * busy server. So once the log is large, new reads are held back while it is truncated. */
static void checkpoint(struct writer *writer, bool is_short_of_space) {
    bool must_truncate = writer->log_frames >= (is_short_of_space ? 1 : TRUNCATE_FRAMES);
    if (!must_truncate && writer->log_frames < CHECKPOINT_FRAMES) return;

    if (must_truncate) pthread_rwlock_wrlock(&writer->read_gate);
    int result =
        FAULT("db.checkpoint") ? SQLITE_IOERR : copy_log(writer->db->handle, must_truncate);
    if (must_truncate) pthread_rwlock_unlock(&writer->read_gate);

    writer->log_frames = 0;
    if (result != SQLITE_OK) {
        LOG(LOG_WARN, "a checkpoint failed", LOG_TEXT("error", sqlite3_errstr(result)));
    }
}

struct task *writer_run_batch(struct task *first, void *context) {
    struct writer *writer = context;
    bool is_short_of_space = ballast_tend(writer->folder_fd, false);
    struct task *not_run = NULL;
    bool has_changed = transact(writer, first, &not_run);
    if (has_changed) {
        writer->commits++;
        (void)FAULT("db.committed");
    }
    if (atomic_exchange(&writer->needs_gc, false) || has_changed) gc(writer);
    checkpoint(writer, is_short_of_space);
    return not_run;
}

static int on_log_written(void *context, UNUSED sqlite3 *handle, UNUSED const char *name,
                          int frames) {
    struct writer *writer = context;
    writer->log_frames = frames;
    return SQLITE_OK;
}

void writer_start(struct writer *writer) {
    pthread_rwlockattr_t writer_first;
    pthread_rwlockattr_init(&writer_first);
    pthread_rwlockattr_setkind_np(&writer_first, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&writer->read_gate, &writer_first);
    pthread_rwlockattr_destroy(&writer_first);
    sqlite3_wal_hook(writer->db->handle, on_log_written, writer); /* ends automatic checkpoints */
}
