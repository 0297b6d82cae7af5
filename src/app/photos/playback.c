#include "app/photos/playback.h"

#include "app/pipeline/queue.h"
#include "store/photos/clips.h"
#include "store/photos/derived_files.h"
#include "workers/launcher.h"

#define TRANSCODE CONSUMER_BIT(CONSUMER_TRANSCODE)

const char *const playback_status_names[PLAYBACK_STATUS_COUNT] = {
    [PLAYBACK_READY] = "ready",
    [PLAYBACK_PREPARING] = "preparing",
    [PLAYBACK_ON_DEMAND] = "on_demand",
    [PLAYBACK_FAILED] = "failed",
    [PLAYBACK_OFF] = "off",
};

struct recipe playback_recipe(void) {
    return (struct recipe){
        .kind = "playback", .extension = "mp4", .revision = consumers[CONSUMER_TRANSCODE].revision};
}

bool playback_copies_are_made(const struct settings *settings) {
    char path[PROGRAM_PATH_CAPACITY];
    return settings->transcode != TRANSCODE_NEVER && program_find("ffmpeg", path);
}

static bool is_playable(const struct version *v) {
    return v->status == STATUS_READY && version_may_be_read(v);
}

bool playback_needs_copy(const struct version *v) {
    return is_playable(v) && v->description.clip.playback == PLAYBACK_COPY;
}

/* Leaves clip->key at 0 if the photo has none. */
static bool find_clip(struct db *db, const struct version *v, struct version *clip, struct err *e) {
    if (!is_playable(v)) return true;
    if (v->picture.kind == KIND_VIDEO || v->description.clip.offset > 0) {
        *clip = *v;
        return true;
    }
    if (!allow_missing(clips_find_companion(db, v->photo.key, clip, e), e)) return false;
    if (!is_playable(clip)) clip->key = 0;
    return true;
}

static bool choose_original(struct db *db, const struct viewer *viewer,
                            struct playback_source *source) {
    struct err refusal;
    return source->clip.description.clip.playback == PLAYBACK_ORIGINAL &&
           download_source_choose(db, viewer, &source->clip, &source->original, &refusal) &&
           source->original.kind != DOWNLOAD_THUMBNAIL;
}

static bool find_status_of_job(struct db *db, const struct version *clip,
                               enum playback_status *status, struct err *e) {
    struct inbox_row open;
    struct inbox_row dead = {0};
    if (!allow_missing(inbox_find_open(db, clip->key, TRANSCODE, &open, e), e)) return false;
    if (!open.key && !allow_missing(inbox_find_dead(db, clip->key, TRANSCODE, &dead, e), e))
        return false;
    *status = open.key ? PLAYBACK_PREPARING : dead.key ? PLAYBACK_FAILED : PLAYBACK_ON_DEMAND;
    return true;
}

bool playback_find(struct db *db, const struct settings *settings, const struct viewer *viewer,
                   const struct version *v, struct playback_source *source, struct err *e) {
    *source = (struct playback_source){0};
    if (!find_clip(db, v, &source->clip, e)) return false;
    if (!source->clip.key) return true;

    source->status = PLAYBACK_READY;
    if (choose_original(db, viewer, source)) return true;
    if (!allow_missing(derived_files_find(db, &source->clip, playback_recipe(), &source->copy, e),
                       e)) {
        return false;
    }
    if (source->copy.key) return true;

    source->status = PLAYBACK_OFF;
    if (!playback_copies_are_made(settings)) return true;
    return find_status_of_job(db, &source->clip, &source->status, e);
}

bool playback_request(struct db *db, const struct version *clip, struct err *e) {
    struct blob copy = {0};
    enum playback_status status = PLAYBACK_OFF;
    if (!allow_missing(derived_files_find(db, clip, playback_recipe(), &copy, e), e) ||
        !find_status_of_job(db, clip, &status, e)) {
        return false;
    }
    if (copy.key || status == PLAYBACK_FAILED) return true;
    if (status == PLAYBACK_PREPARING) return clips_hurry_transcode(db, clip->key, e);
    return queue_stage(db, clip, CONSUMER_TRANSCODE, PRIORITY_NORMAL, e);
}

bool playback_forget_copy(struct db *db, const struct settings *settings,
                          const struct version *clip, struct err *e) {
    if (!clips_forget_copy(db, clip->key, e) || !queue_withdraw(db, clip, TRANSCODE, e))
        return false;
    if (settings->transcode != TRANSCODE_AUTO || !playback_needs_copy(clip)) return true;
    return queue_stage(db, clip, CONSUMER_TRANSCODE, PRIORITY_BACKGROUND, e);
}
