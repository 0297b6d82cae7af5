#include "jobs/backfill.h"

#include <stdlib.h>

#include "app/pipeline/queue.h"
#include "app/pipeline/unrendered.h"
#include "jobs/cursor_task.h"
#include "jobs/stage.h"
#include "store/photos/versions.h"
#include "workers/poppler.h"

/* The versions that one step looks at. A step waits while its lane has this many jobs waiting. */
#define BACKFILL_STEP 500

static bool is_for_unrendered(const char *task_name) {
    return text_equal(task_name, UNRENDERED_TASK);
}

static enum consumer_id stage_of(const char *task_name) {
    return is_for_unrendered(task_name) ? CONSUMER_RENDER : consumer_of(task_name);
}

static bool queue_if_due(struct db *db, const struct settings *settings, const struct version *v,
                         const struct task_progress *progress, bool *due, struct err *e) {
    enum consumer_id stage = stage_of(progress->name);
    if (is_for_unrendered(progress->name)) return unrendered_queue(db, v, due, e);
    if (!stage_is_due(db, settings, v, stage, progress->revision, due, e)) return false;
    if (!*due) return true;
    db_follow(db, v->correlation_id);
    return queue_withdraw(db, v, CONSUMER_BIT(stage), e) &&
           queue_stage(db, v, stage, PRIORITY_BACKGROUND, e);
}

static bool backfill_step(struct db *db, const struct settings *settings,
                          struct task_progress *progress, struct err *e) {
    struct version_list list = {.most = BACKFILL_STEP};
    int64_t last_key = strtoll(progress->cursor, NULL, 10);
    if (!versions_list_after(db, last_key, &list, e)) return false;

    for (const struct version *v = list.items; v < list.items + list.count; v++) {
        bool was_queued = false;
        if (!queue_if_due(db, settings, v, progress, &was_queued, e)) return false;
        progress->found += was_queued;
        last_key = v->key;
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
bool backfill_rerun(struct db *db, const struct settings *settings, enum consumer_id stage,
                    int64_t *revision, struct err *e) {
    bool may_step = false;
    if (!stage_raise_revision(db, stage, revision, e)) return false;
    struct task_progress progress = {.name = consumers[stage].name, .revision = *revision};
    if (!cursor_tasks_start(db, &progress, e) || !has_room(db, stage, &may_step, e)) return false;
    if (!may_step) return true;
    return backfill_step(db, settings, &progress, e) && cursor_tasks_save(db, &progress, e);
}

/* What can be rendered depends on the renderer, and on whether ffmpeg and Poppler are installed. */
static int64_t readable_formats_revision(void) {
    char path[PROGRAM_PATH_CAPACITY];
    return 4 * FORMATS_REVISION + 2 * poppler_is_installed() + program_find("ffmpeg", path);
}

/* The revision that the library should have: 0 while the stage is switched off. So a backfill also
 * starts when a stage is switched on, or its program is installed. */
static bool find_target(struct db *db, const struct cursor_task *task, int64_t *revision,
                        struct err *e) {
    if (is_for_unrendered(task->name)) {
        *revision = readable_formats_revision();
        return true;
    }
    enum consumer_id stage = consumer_of(task->name);
    *revision = 0;
    if (!consumer_is_automatic(stage, task->services->library->settings)) return true;
    return stage_revision(db, stage, revision, e);
}

static bool plan_backfill(struct db *db, struct cursor_task *task, struct err *e) {
    int64_t target = 0;
    bool has_work = false;
    const struct settings *settings = task->services->library->settings;
    if (!find_target(db, task, &target, e) ||
        !stage_abilities_changed(db, settings, stage_of(task->name), &has_work, e))
        return false;
    if (target != task->progress.revision) has_work = true;
    if (!has_work && task_is_under_way(&task->progress) &&
        !has_room(db, stage_of(task->name), &has_work, e)) {
        return false;
    }
    if (has_work) task->plan = CURSOR_SAVE;
    return true;
}

/* The progress is read again, since `rerender` may have started a new run after the plan. */
static bool save_backfill(struct db *db, struct cursor_task *task, struct err *e) {
    struct task_progress *progress = &task->progress;
    int64_t target = 0;
    const struct settings *settings = task->services->library->settings;
    if (!stage_save_abilities(db, settings, stage_of(task->name), e) ||
        !find_target(db, task, &target, e) ||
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
    return backfill_step(db, settings, progress, e);
}

const struct cursor_task_type backfill_task = {
    .actor = "backfill",
    .writes_much = true,
    .plan = plan_backfill,
    .save = save_backfill,
};
