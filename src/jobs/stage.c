#include "jobs/stage.h"

#include <stdlib.h>

#include "app/pipeline/queue.h"
#include "jobs/cursor_task.h"
#include "store/db/meta.h"
#include "store/photos/versions.h"
#include "store/queue/stage_results.h"

/* A backfill looks at this many versions in a step, and only while its lane has fewer jobs waiting.
 */
#define BACKFILL_STEP 500

static const char *reruns_name(struct db *db, enum consumer_id stage) {
    return arena_printf(db_arena(db), "%s_reruns", consumers[stage].name);
}

bool stage_revision(struct db *db, enum consumer_id stage, int64_t *revision, struct err *e) {
    if (!meta_get(db, reruns_name(db, stage), revision, e)) return false;
    *revision += consumers[stage].revision;
    return true;
}

bool stage_record(struct db *db, const struct job *job, struct err *e) {
    int64_t latest = 0;
    struct stage_result result = {job->revision, job->result};
    if (!stage_results_save(db, job->version.key, job->id, result, e) ||
        !stage_revision(db, job->id, &latest, e)) {
        return false;
    }
    if (job->revision == latest) return true;
    return queue_stage(db, &job->version, job->id, PRIORITY_BACKGROUND, e);
}

/* A job that is queued or running already will take the new revision, or be queued again by
 * stage_record. */
static bool is_due(struct db *db, const struct version *v, enum consumer_id stage, int64_t revision,
                   bool *due, struct err *e) {
    struct stage_result result;
    struct inbox_row open;
    *due = false;
    if (!queue_is_wanted(stage, v) || !consumer_code[stage]->is_needed(v)) return true;
    if (!allow_missing(stage_results_find(db, v->key, stage, &result, e), e)) return false;
    if (result.revision >= revision) return true;
    if (!allow_missing(inbox_find_open(db, v->key, CONSUMER_BIT(stage), &open, e), e)) return false;
    *due = !open.key;
    return true;
}

static bool queue_if_untried(struct db *db, int64_t version_key, enum consumer_id stage,
                             struct err *e) {
    struct version v;
    struct inbox_row dead;
    bool due = false;
    if (!versions_find(db, version_key, &v, e) || !is_due(db, &v, stage, 1, &due, e) ||
        !allow_missing(inbox_find_dead(db, v.key, CONSUMER_BIT(stage), &dead, e), e)) {
        return false;
    }
    if (!due || dead.key) return true;
    return queue_stage(db, &v, stage, PRIORITY_NORMAL, e);
}

bool stages_queue_later(struct db *db, const struct settings *settings,
                        const struct inbox_row *ended, struct err *e) {
    if (consumer_of(ended->consumer) != CONSUMER_RENDER) return true;
    for (enum consumer_id id = 0; id < CONSUMER_COUNT; id++) {
        if (consumers[id].job_kind != JOB_STAGE || consumers[id].gates_ready) continue;
        if (consumer_is_enabled(id, settings) && !queue_if_untried(db, ended->version_key, id, e))
            return false;
    }
    return true;
}

/* The backfill: a cursor task that gives a background job to each version that is due for one. */

static bool backfill_step(struct db *db, enum consumer_id stage, struct task_progress *progress,
                          struct err *e) {
    struct version_list list = {.most = BACKFILL_STEP};
    int64_t last_key = strtoll(progress->cursor, NULL, 10);
    if (!versions_list_after(db, last_key, &list, e)) return false;

    for (const struct version *v = list.items; v < list.items + list.count; v++) {
        bool due = false;
        last_key = v->key;
        if (!is_due(db, v, stage, progress->revision, &due, e)) return false;
        if (!due) continue;
        db_follow(db, v->correlation_id);
        if (!queue_withdraw(db, v, CONSUMER_BIT(stage), e) ||
            !queue_stage(db, v, stage, PRIORITY_BACKGROUND, e)) {
            return false;
        }
        progress->found++;
    }
    progress->done += (int64_t)list.count;
    progress->cursor = arena_printf(db_arena(db), "%lld", (long long)last_key);
    if (list.count < BACKFILL_STEP) progress->ended_ms = db_now_ms(db);
    return true;
}

static bool has_room(struct db *db, enum consumer_id stage, bool *has, struct err *e) {
    struct lane_depth depth = {0};
    if (!inbox_measure(db, consumers[stage].name, &depth, e)) return false;
    *has = depth.ready < BACKFILL_STEP;
    return true;
}

/* The first step is taken at once, so that a small library has all its jobs when the command ends.
 */
bool stage_rerun(struct db *db, enum consumer_id stage, int64_t *revision, struct err *e) {
    bool may_step = false;
    if (!stage_revision(db, stage, revision, e)) return false;
    ++*revision;
    struct task_progress progress = {.name = consumers[stage].name, .revision = *revision};
    if (!meta_set(db, reruns_name(db, stage), *revision - consumers[stage].revision, e) ||
        !cursor_tasks_start(db, &progress, e) || !has_room(db, stage, &may_step, e)) {
        return false;
    }
    if (!may_step) return true;
    return backfill_step(db, stage, &progress, e) && cursor_tasks_save(db, &progress, e);
}

/* The revision that the library should have: 0 while the stage is switched off. So a backfill also
 * starts when a stage is switched on, or its program is installed. */
static bool find_target(struct db *db, const struct cursor_task *task, int64_t *revision,
                        struct err *e) {
    enum consumer_id stage = consumer_of(task->name);
    *revision = 0;
    if (!consumer_is_enabled(stage, task->services->library->settings)) return true;
    return stage_revision(db, stage, revision, e);
}

static bool plan_backfill(struct db *db, struct cursor_task *task, struct err *e) {
    int64_t target = 0;
    if (!find_target(db, task, &target, e)) return false;
    bool has_work = target != task->progress.revision;
    if (!has_work && task_is_under_way(&task->progress) &&
        !has_room(db, consumer_of(task->name), &has_work, e)) {
        return false;
    }
    if (has_work) task->plan = CURSOR_SAVE;
    return true;
}

/* The progress is read again, since `rerender` may have started a new run after the plan. */
static bool save_backfill(struct db *db, struct cursor_task *task, struct err *e) {
    struct task_progress *progress = &task->progress;
    int64_t target = 0;
    if (!find_target(db, task, &target, e) ||
        !allow_missing(cursor_tasks_find(db, task->name, progress, e), e)) {
        return false;
    }
    if (target == 0) return cursor_tasks_forget(db, task->name, e);
    if (target != progress->revision) {
        *progress =
            (struct task_progress){.name = task->name, .revision = target, .is_automatic = true};
        return cursor_tasks_start(db, progress, e);
    }
    if (!task_is_under_way(progress)) return true;
    return backfill_step(db, consumer_of(task->name), progress, e);
}

const struct cursor_task_type backfill_task = {
    .actor = "backfill",
    .writes_much = true,
    .plan = plan_backfill,
    .save = save_backfill,
};
