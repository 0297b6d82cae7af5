/* The transcode stage. It makes the playback copy of a video, or of the video in a motion photo.
 *
 *     open the files (disk) -> ffprobe -> ffmpeg -> store the copy (disk) -> record (writer)
 *
 * ffmpeg writes straight to the disk, into space that is reserved first. */
#include "app/photos/playback.h"
#include "blob/output.h"
#include "jobs/job.h"
#include "store/photos/derived_files.h"
#include "store/queue/changes.h"
#include "workers/ffmpeg.h"

#define THREADS_MAX 4
#define MEMORY_FIXED_BYTES (768 * MIB) /* for the encoder and the filters, at 1080p */
#define MEMORY_BYTES_PER_PIXEL 120     /* for the frames that the decoder holds */
#define PROBE_MEMORY_BYTES GIB
#define PLAYBACK_MAX_PIXELS (8192LL * 4608)

/* At the lowest priority, a small machine takes about a minute for each second of 4K in HDR. */
#define TIMEOUT_MIN_MS (30 * MINUTE_MS)
#define TIMEOUT_MAX_MS (3 * DAY_MS)
#define TIMEOUT_PER_PLAYING_TIME 60

/* A long video may not fit for weeks, and each try adds a line to its history. */
#define WAIT_FOR_SPACE_MS (60 * MINUTE_MS)

struct transcoding {
    struct job *job;
    struct ffmpeg_input input;
    struct launch launch;
    struct blob_output *output;
    struct blob copy;
};

static bool is_on_demand(const struct settings *settings) {
    return settings->transcode == TRANSCODE_ON_DEMAND;
}

static bool load(UNUSED struct db *db, struct job *job, UNUSED struct err *e) {
    job->outputs[0] = blob_key_of_derived(&job->arena, &job->version, playback_recipe());
    return true;
}

/* A copy is seldom larger than its original, unless that is in a more efficient codec. The duration
 * cannot be trusted alone, since a small file may claim any. */
static int64_t copy_max_bytes(const struct version *v) {
    struct clip clip = v->description.clip;
    int64_t size_bytes = clip.offset > 0 ? clip.size_bytes : v->size_bytes;
    int64_t at_full_rate = v->picture.duration_ms * (COPY_MAX_BYTES_PER_SECOND / SECOND_MS);
    int64_t most = at_full_rate > 0 ? LARGER(at_full_rate, size_bytes + size_bytes / 4) : INT64_MAX;
    return SMALLER(most, 10 * size_bytes) + 16 * MIB;
}

static void close_output(struct transcoding *t) {
    if (t->output) blob_output_close(t->output);
    t->output = NULL;
}

/* Removing a large file can take long, so that too is done on the disk pool. */
static bool discard_copy(struct job *job, UNUSED struct err *e) {
    close_output(job->state);
    return true;
}

static bool store_copy(struct job *job, struct err *e) {
    struct transcoding *t = job->state;
    struct hash hash;
    int64_t size_bytes = blob_output_size(t->output);
    bool ok = blob_output_finish(t->output, &hash, e);
    if (ok) t->copy = (struct blob){job->outputs[0], size_bytes, arena_text(&job->arena, hash.hex)};
    close_output(t);
    return ok;
}

/* A program that reaches the limit on its output is killed, which looks like a crash. */
static bool discard_failed_copy(struct job *job, struct err *e) {
    struct transcoding *t = job->state;
    if (blob_output_size(t->output) >= t->launch.output_file_max_bytes) {
        failure_set(&job->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                    "The playback copy would take more than %s, which is far more than the video.",
                    text_of_size(t->launch.output_file_max_bytes).text);
    }
    return discard_copy(job, e);
}

static void on_copied(struct launch *launch) {
    struct job *job = CONTAINER_OF(launch, struct transcoding, launch)->job;
    job->cpu_us += launch->cpu_us;
    job_on_disk(job, ffmpeg_succeeded(launch, &job->failure) ? store_copy : discard_failed_copy,
                job_finish);
}

static int64_t timeout_ms_of(const struct job *job, const struct streams *streams) {
    int64_t at_one_megabit_ms = job->version.size_bytes / 125;
    int64_t playing_ms = streams->duration_ms > 0 ? streams->duration_ms : at_one_megabit_ms;
    return SMALLER(TIMEOUT_MIN_MS + TIMEOUT_PER_PLAYING_TIME * playing_ms, TIMEOUT_MAX_MS);
}

/* A video that plays as it is gets a copy only for those who may not have the original. So that the
 * copy is no way round that, it is never of more than 1080p. */
static bool must_encode(const struct version *v, const struct streams *streams) {
    if (!streams->video_plays) return true;
    return playback_of(streams, v->picture.content_type) == PLAYBACK_ORIGINAL &&
           !playback_fits_1080p(streams);
}

static void start_copy(struct transcoding *t, const struct streams *streams, int64_t pixels) {
    struct job *job = t->job;
    const struct services *services = job->services;
    struct copy_plan plan = {
        .streams = *streams,
        .encodes_video = must_encode(&job->version, streams),
        .threads = SMALLER(services->library->settings->workers, THREADS_MAX),
    };
    t->launch = (struct launch){
        .input = job->fd,
        .output_fd = blob_output_fd(t->output),
        .output_file_max_bytes = copy_max_bytes(&job->version),
        .may_seek_output = renderer_health(services->renderer)->has_landlock,
        .is_background = true,
        .memory_bytes = MEMORY_FIXED_BYTES + pixels * MEMORY_BYTES_PER_PIXEL,
        .timeout_ms = timeout_ms_of(job, streams),
        .arena = &job->arena,
        .done = on_copied,
    };
    ffmpeg_start_copy(&services->launcher, &t->launch, &t->input, &plan);
}

static void on_probed(struct launch *launch) {
    struct transcoding *t = CONTAINER_OF(launch, struct transcoding, launch);
    struct job *job = t->job;
    job->cpu_us += launch->cpu_us;
    if (ffmpeg_succeeded(launch, &job->failure)) {
        struct streams streams = probe_streams(launch->output);
        int64_t pixels = (int64_t)streams.size.width * streams.size.height;
        if (pixels == 0) {
            failure_set(&job->failure, FAILURE_PERMANENT, REASON_CORRUPT,
                        "The video is damaged: it has no pictures that ffmpeg can read.");
        } else if (pixels > SMALLER(t->input.max_pixels, PLAYBACK_MAX_PIXELS)) {
            failure_set(&job->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                        "The video is %u x %u pixels, which is more than 8K or than max_pixels.",
                        streams.size.width, streams.size.height);
        } else {
            start_copy(t, &streams, pixels);
            return;
        }
    }
    job_on_disk(job, discard_copy, job_finish);
}

static void start_probe(struct job *job) {
    struct transcoding *t = job->state;
    t->launch = (struct launch){.input = job->fd,
                                .output_max_bytes = PROBE_MAX_BYTES,
                                .is_background = true,
                                .memory_bytes = PROBE_MEMORY_BYTES,
                                .timeout_ms = TIMEOUT_MIN_MS,
                                .arena = &job->arena,
                                .done = on_probed};
    ffmpeg_start_probe(&job->services->launcher, &t->launch, &t->input);
}

/* The space is reserved before the original is hashed, since a job may wait for it many times. */
static bool open_files(struct job *job, struct err *e) {
    struct transcoding *t = job->state;
    const struct version *v = &job->version;
    struct library *library = job->services->library;
    struct failure missing;
    t->input.clip = v->description.clip;
    t->input.container =
        container_of(t->input.clip.offset > 0 ? "video/mp4" : v->picture.content_type);
    t->input.max_pixels = library->settings->max_pixels;
    if (!t->input.container) return fail(e, ERR_INVALID, "the file holds no video");
    if (!ffmpeg_find(&t->input.programs, &missing)) return fail(e, ERR_BUSY, "ffmpeg is missing");
    if (!t->output)
        t->output = blob_output_open(library->blobs, job->outputs[0], copy_max_bytes(v), e);
    if (!t->output && e->code == ERR_FULL) job->postpone_ms = WAIT_FOR_SPACE_MS;
    return t->output && job_open_bytes(job, e);
}

static void start(struct job *job) {
    struct transcoding *t = job->state;
    t->job = job;
    job_on_disk(job, open_files, start_probe);
}

static void cancel(struct job *job) {
    struct transcoding *t = job->state;
    launch_cancel(&t->launch);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct transcoding *t = job->state;
    const struct photo *photo = &job->version.photo;
    return derived_files_replace(db, &job->version, playback_recipe(), t->copy, e) &&
           changes_note_photo(db, photo->parent_key ? photo->parent_key : photo->key, e);
}

/* An output is still open here only if nothing was written to it. */
static void release(struct job *job) {
    close_output(job->state);
}

const struct consumer transcode_consumer = {
    .state_size = sizeof(struct transcoding),
    .is_enabled = playback_copies_are_made,
    .is_on_demand = is_on_demand,
    .is_needed = playback_needs_copy,
    .load = load,
    .start = start,
    .cancel = cancel,
    .record = record,
    .release = release,
};
