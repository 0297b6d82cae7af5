#include "jobs/stage.h"

#include <string.h>

#include "app/pipeline/queue.h"
#include "base/text.h"
#include "store/db/meta.h"
#include "store/photos/versions.h"
#include "store/queue/stage_results.h"

static const char *reruns_name(struct db *db, enum consumer_id stage) {
    return arena_printf(db_arena(db), "%s_reruns", consumers[stage].name);
}

bool stage_revision(struct db *db, enum consumer_id stage, int64_t *revision, struct err *e) {
    if (!meta_get(db, reruns_name(db, stage), revision, e)) return false;
    *revision += consumers[stage].revision;
    return true;
}

bool stage_raise_revision(struct db *db, enum consumer_id stage, int64_t *revision, struct err *e) {
    if (!stage_revision(db, stage, revision, e)) return false;
    ++*revision;
    return meta_set(db, reruns_name(db, stage), *revision - consumers[stage].revision, e);
}

static const char *abilities_name(struct db *db, enum consumer_id stage) {
    return arena_printf(db_arena(db), "%s_abilities", consumers[stage].name);
}

/* *saved is NULL if they have never been saved. */
static bool find_abilities(struct db *db, const struct settings *settings, enum consumer_id stage,
                           const char **saved, const char **now, struct err *e) {
    *saved = NULL;
    *now = consumer_code[stage]->abilities(db_arena(db), settings);
    return allow_missing(meta_get_text(db, abilities_name(db, stage), saved, e), e);
}

bool stage_abilities_changed(struct db *db, const struct settings *settings, enum consumer_id stage,
                             bool *changed, struct err *e) {
    const char *saved, *now;
    *changed = false;
    if (!consumer_code[stage]->abilities) return true;
    if (!find_abilities(db, settings, stage, &saved, &now, e)) return false;
    *changed = !text_equal(saved, now);
    return true;
}

static bool has_new_word(struct arena *a, const char *words, const char *former_words) {
    const char *former = arena_printf(a, " %s", former_words);
    for (char *rest = arena_text(a, words); rest && *rest;) {
        if (!strstr(former, arena_printf(a, " %s ", strsep(&rest, " ")))) return true;
    }
    return false;
}

bool stage_save_abilities(struct db *db, const struct settings *settings, enum consumer_id stage,
                          struct err *e) {
    const char *saved, *now;
    int64_t revision = 0;
    if (!consumer_code[stage]->abilities) return true;
    if (!find_abilities(db, settings, stage, &saved, &now, e)) return false;
    if (text_equal(saved, now)) return true;
    bool has_gained = saved && has_new_word(db_arena(db), now, saved);
    if (has_gained && !stage_raise_revision(db, stage, &revision, e)) return false;
    return meta_set_text(db, abilities_name(db, stage), now, e);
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

bool stage_record_as_done(struct db *db, const struct version *v, enum consumer_id stage,
                          struct err *e) {
    struct stage_result result = {0};
    return stage_revision(db, stage, &result.revision, e) &&
           stage_results_save(db, v->key, stage, result, e);
}

bool stage_is_due(struct db *db, const struct settings *settings, const struct version *v,
                  enum consumer_id stage, int64_t revision, bool *due, struct err *e) {
    struct stage_result result;
    struct inbox_row open;
    *due = false;
    if (!queue_is_wanted(stage, v) || !consumer_code[stage]->is_needed(v)) return true;
    if (consumer_code[stage]->is_spared && consumer_code[stage]->is_spared(settings, v))
        return true;
    if (!allow_missing(stage_results_find(db, v->key, stage, &result, e), e)) return false;
    if (result.revision >= revision) return true;
    if (!allow_missing(inbox_find_open(db, v->key, CONSUMER_BIT(stage), &open, e), e)) return false;
    *due = !open.key;
    return true;
}

/* A new upload's job goes ahead of those of a backfill, which can take days. */
static bool queue_if_untried(struct db *db, const struct settings *settings,
                             const struct inbox_row *ended, enum consumer_id stage, struct err *e) {
    struct version v;
    struct inbox_row dead;
    bool due = false;
    if (!versions_find(db, ended->version_key, &v, e) ||
        !stage_is_due(db, settings, &v, stage, 1, &due, e) ||
        !allow_missing(inbox_find_dead(db, v.key, CONSUMER_BIT(stage), &dead, e), e)) {
        return false;
    }
    if (!due || dead.key) return true;
    if (!consumers[stage].is_background) return queue_stage(db, &v, stage, PRIORITY_NORMAL, e);
    if (!queue_stage(db, &v, stage, PRIORITY_BACKGROUND, e)) return false;
    bool is_backfill = !ended->sender.owner_key;
    return is_backfill || inbox_advance(db, v.key, stage, e);
}

bool stages_queue_later(struct db *db, const struct settings *settings,
                        const struct inbox_row *ended, struct err *e) {
    enum consumer_id last = consumer_of(ended->consumer);
    if (last != CONSUMER_RENDER && last != CONSUMER_METADATA) return true;
    for (enum consumer_id id = 0; id < CONSUMER_COUNT; id++) {
        if (consumers[id].job_kind != JOB_STAGE || consumers[id].gates_ready || id == last)
            continue;
        if (consumer_is_automatic(id, settings) && !queue_if_untried(db, settings, ended, id, e))
            return false;
    }
    return true;
}
