/* Each render waits for a grant of memory, and then runs in a child of sleetgarden-render.
 *
 * A child that finds from the file's header that it needs more memory says so and ends. The render
 * keeps its place in line, waits for the larger grant, and runs again. If the child's figure was an
 * estimate and proves too small, there is a third run, with the worst case or the whole budget.
 *
 * The child of a video or a PDF asks for a program too (model/programs/steps.h). That runs with the
 * grant, and then a child runs again and reads its output. */
#include "workers/renderer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "workers/ffmpeg.h"
#include "workers/launcher.h"
#include "workers/poppler.h"
#include "workers/render_check.h"
#include "workers/supervisor.h"

/* A RAW file may ask for its headers, its JPEG and its sensor data in turn, and a video for a probe
 * and each of its posters. */
#define RUNS_MAX (3 + RENDER_POSTER_RUNS_MAX)
#define START_TIMEOUT_MS MINUTE_MS

_Static_assert(sizeof(struct render_request) <= sizeof((struct message *)0)->body,
               "a request fits a message");

struct renderer {
    struct renderer_config config;
    struct worker_health health;
    struct launcher launcher;
    struct supervisor *supervisor;
    int program_runs;
    bool closing;
    int64_t granted_bytes;
    TAILQ_HEAD(, job) jobs; /* oldest first */
};

struct job {
    struct renderer *renderer;
    struct render *render;
    struct child child;
    struct program_step program_step; /* names a program while the next or current run is its */
    struct ffmpeg_input video;
    struct poppler poppler;
    struct launch launch;
    struct render_request request;
    bool waiting;
    int64_t granted_bytes;
    bool has_borrowed; /* its grant is from the reserve, and not from the budget */
    int64_t needs_at_worst_bytes;
    int runs;
    TAILQ_ENTRY(job) link;
};

static void on_program_done(struct launch *launch);

static void run(struct job *job, int64_t grant_bytes) {
    struct renderer *renderer = job->renderer;
    job->waiting = false;
    job->granted_bytes = grant_bytes;
    if (!job->has_borrowed) renderer->granted_bytes += grant_bytes;
    if (job->program_step.program == PROGRAM_NONE) {
        job->runs++;
        supervisor_run(renderer->supervisor, &job->child);
        return;
    }
    job->launch = (struct launch){.input = job->child.input,
                                  .output_fd = job->child.extra,
                                  .memory_bytes = job->request.memory_bytes,
                                  .timeout_ms = job->child.timeout_ms,
                                  .arena = job->child.arena,
                                  .done = on_program_done};
    renderer->program_runs++;
    if (job->program_step.program == PROGRAM_PAGE) {
        poppler_start_page(&renderer->launcher, &job->launch, &job->poppler, job->request.ocr.page);
    } else if (job->program_step.program == PROGRAM_PROBE) {
        ffmpeg_start_probe(&renderer->launcher, &job->launch, &job->video);
    } else {
        ffmpeg_start_poster(&renderer->launcher, &job->launch, &job->video,
                            job->program_step.at_ms);
    }
}

/* Closing the supervisor frees the renderer, so that waits until no program is running. */
static void close_if_due(struct renderer *renderer) {
    if (renderer->closing && renderer->program_runs == 0) supervisor_close(renderer->supervisor);
}

/* Only a sender's first waiting picture may borrow, and only while none of theirs runs. An account,
 * with all its links, leaves enough of the reserve for another account's small picture. */
static bool may_borrow(const struct job *job) {
    const struct renderer *renderer = job->renderer;
    struct sender sender = job->render->sender;
    int64_t lent_bytes = job->request.memory_bytes;
    int64_t lent_to_account_bytes = lent_bytes;
    bool is_ahead = true;
    const struct job *other;
    TAILQ_FOREACH (other, &renderer->jobs, link) {
        if (other == job) is_ahead = false;
        if (sender_equal(other->render->sender, sender) && (is_ahead || !other->waiting))
            return false;
        if (other->waiting || !other->has_borrowed) continue;
        lent_bytes += other->granted_bytes;
        if (other->render->sender.owner_key == sender.owner_key)
            lent_to_account_bytes += other->granted_bytes;
    }
    int64_t reserve_bytes = LARGER(renderer->config.memory_bytes / 4, 2 * RENDER_FIRST_GRANT_BYTES);
    return lent_bytes <= reserve_bytes &&
           lent_to_account_bytes <= reserve_bytes - RENDER_FIRST_GRANT_BYTES;
}

/* Starts the waiting renders that can have their memory. The budget is granted strictly in order,
 * so that a stream of small pictures cannot starve a large one. A render that goes ahead of others
 * borrows from the reserve, and so delays none of them. */
static void admit(struct renderer *renderer) {
    bool is_blocked = false;
    struct job *job;
    TAILQ_FOREACH (job, &renderer->jobs, link) {
        if (!job->waiting) continue;
        /* If the budget has shrunk below what it waits for, it gets all that there is. */
        job->request.memory_bytes =
            SMALLER(job->request.memory_bytes, renderer->config.memory_bytes);
        int64_t free_bytes = renderer->config.memory_bytes - renderer->granted_bytes;
        bool fits = !is_blocked && job->request.memory_bytes <= free_bytes;
        job->has_borrowed = !fits && may_borrow(job);
        if (fits || job->has_borrowed) {
            run(job, job->request.memory_bytes);
        } else {
            is_blocked = true;
        }
    }
}

static void ask_for_more(struct job *job, int64_t needs_bytes) {
    int64_t budget_bytes = job->renderer->config.memory_bytes;
    if (needs_bytes > budget_bytes) {
        failure_set(&job->render->failure, FAILURE_PERMANENT, REASON_TOO_LARGE,
                    "the picture needs %s of memory, and render_memory is %s",
                    text_of_size(needs_bytes).text, text_of_size(budget_bytes).text);
    } else if (job->runs == RUNS_MAX) {
        failure_set(&job->render->failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY,
                    "the renderer kept asking for more memory");
    } else {
        job->request.memory_bytes = needs_bytes;
        job->waiting = true;
    }
}

static bool find_program(struct job *job, struct failure *failure) {
    if (job->program_step.program == PROGRAM_PAGE) {
        job->needs_at_worst_bytes = POPPLER_MEMORY_MAX_BYTES;
        return poppler_find(&job->poppler, failure);
    }
    job->video.container = container_of(job->render->picture.content_type);
    job->video.max_pixels = job->request.max_pixels;
    return ffmpeg_find(&job->video.programs, failure);
}

static void ask_for_program(struct job *job, struct program_step step) {
    struct failure *failure = &job->render->failure;
    job->waiting = false;
    job->program_step = step;
    if (!find_program(job, failure)) return;
    if (job->child.extra < 0) job->child.extra = answer_file_open(PROGRAM_OUTPUTS_MAX_BYTES);
    job->waiting = job->child.extra >= 0;
    if (!job->waiting) {
        failure_set(failure, FAILURE_ENVIRONMENT, REASON_NONE,
                    "cannot make a file for the picture: %s", uv_strerror(-errno));
    }
}

static void take_answer(struct job *job) {
    struct render *render = job->render;
    struct render_report report;
    struct err e;
    if (!render_check(job->child.answer, job->child.answer_size, &job->request, &report, &e)) {
        failure_set(&render->failure, FAILURE_TRANSIENT, REASON_WORKER_CRASHED,
                    "the renderer gave an answer that makes no sense: %s", e.text);
        return;
    }
    render->failure = report.failure;
    render->picture = report.picture;
    render->description = report.description;
    render->likeness = report.likeness;
    memcpy(render->thumbnails, report.thumbnails, sizeof render->thumbnails);
    render->redaction = report.redaction;
    render->sheet = report.sheet;
    if (report.needs_bytes == 0) return;
    job->needs_at_worst_bytes = report.needs_at_worst_bytes;
    ask_for_more(job, report.needs_bytes);
    if (job->waiting && report.program_step.program != PROGRAM_NONE)
        ask_for_program(job, report.program_step);
}

/* A codec that runs out of memory may abort, which looks like any other crash. So after any crash
 * of a run whose grant was an estimate, the render is tried again with more. */
static void retry_if_guess_failed(struct job *job) {
    struct failure *failure = &job->render->failure;
    bool may_lack_memory =
        failure->class == FAILURE_TRANSIENT &&
        (failure->reason == REASON_OUT_OF_MEMORY || failure->reason == REASON_WORKER_CRASHED);
    if (!may_lack_memory || job->needs_at_worst_bytes <= job->granted_bytes) return;
    *failure = (struct failure){0};
    int64_t budget_bytes = job->renderer->config.memory_bytes;
    bool had_all = job->granted_bytes >= budget_bytes;
    ask_for_more(job, had_all ? job->needs_at_worst_bytes
                              : SMALLER(job->needs_at_worst_bytes, budget_bytes));
}

/* Gives back the run's memory, and ends the render unless it waits for another run. */
static void end_run(struct job *job) {
    struct renderer *renderer = job->renderer;
    struct render *render = job->render;
    if (!job->has_borrowed) renderer->granted_bytes -= job->granted_bytes;
    retry_if_guess_failed(job);

    bool has_ended = !job->waiting;
    if (has_ended) TAILQ_REMOVE(&renderer->jobs, job, link);
    admit(renderer);
    if (!has_ended) return;
    if (job->child.extra >= 0) close(job->child.extra);
    free(job);
    render->done(render);
}

static void on_child_done(struct child *child) {
    struct job *job = CONTAINER_OF(child, struct job, child);
    job->render->cpu_us += child->cpu_us;
    job->render->failure = child->failure;
    if (child->failure.class == FAILURE_NONE) take_answer(job);
    end_run(job);
}

static void on_program_done(struct launch *launch) {
    struct job *job = CONTAINER_OF(launch, struct job, launch);
    struct render *render = job->render;
    job->renderer->program_runs--;
    close_if_due(job->renderer);
    render->cpu_us += launch->cpu_us;
    struct program_progress *progress = &job->request.progress;
    job->waiting = job->program_step.program == PROGRAM_PAGE
                       ? poppler_note_page(launch, progress, &render->failure)
                       : ffmpeg_note_step(launch, job->program_step, progress, &render->failure);
    job->program_step = (struct program_step){0};
    end_run(job);
}

void renderer_render(struct renderer *renderer, struct render *render) {
    const struct renderer_config *config = &renderer->config;
    *render = (struct render){.fd = render->fd,
                              .sender = render->sender,
                              .is_preview = render->is_preview,
                              .rotation = render->rotation,
                              .only_metadata = render->only_metadata,
                              .only_likeness = render->only_likeness,
                              .ocr = render->ocr,
                              .arena = render->arena,
                              .done = render->done};
    struct job *job = HEAP_NEW(struct job);
    job->renderer = renderer;
    job->render = render;
    job->waiting = true;
    job->request = (struct render_request){
        .max_pixels = config->max_pixels,
        .max_side = config->max_side,
        .max_frames = config->max_frames,
        .is_preview = render->is_preview,
        .rotation = render->rotation,
        .only_metadata = render->only_metadata,
        .only_likeness = render->only_likeness,
        .ocr = render->ocr,
        .memory_bytes = SMALLER(RENDER_FIRST_GRANT_BYTES, config->memory_bytes),
    };
    bool has_large_answer = render->is_preview || ocr_wants_sheet(render->ocr);
    job->child = (struct child){
        .input = render->fd,
        .extra = -1,
        .request = &job->request,
        .request_size = sizeof job->request,
        .answer_max_bytes = has_large_answer ? RENDER_PREVIEW_MAX_BYTES : RENDER_ANSWER_MAX_BYTES,
        .timeout_ms = config->timeout_ms,
        .arena = render->arena,
        .done = on_child_done,
    };
    TAILQ_INSERT_TAIL(&renderer->jobs, job, link);
    admit(renderer);
}

/* A cancelled run forks nothing, so it need not wait for memory. */
static void cancel(struct job *job) {
    if (job->waiting) run(job, 0);
    if (job->launch.run) {
        launch_cancel(&job->launch);
    } else {
        supervisor_cancel(job->renderer->supervisor, &job->child);
    }
}

void renderer_cancel(struct renderer *renderer, struct render *render) {
    struct job *job;
    TAILQ_FOREACH (job, &renderer->jobs, link) {
        if (job->render == render) cancel(job);
    }
}

static void on_change(void *context) {
    struct renderer *renderer = context;
    if (renderer->config.on_change) renderer->config.on_change(renderer->config.context);
}

struct renderer *renderer_open(uv_loop_t *loop, const struct renderer_config *config) {
    struct renderer *renderer = HEAP_NEW(struct renderer);
    renderer->config = *config;
    TAILQ_INIT(&renderer->jobs);
    renderer->launcher = (struct launcher){loop, config->program, config->allow_unconfined};
    struct worker_config worker = {
        .name = "renderer",
        .program = config->program,
        .allow_unconfined = config->allow_unconfined,
        .start_timeout_ms = START_TIMEOUT_MS,
        .health = &renderer->health,
        .on_change = on_change,
        .on_closed = free,
        .context = renderer,
    };
    renderer->supervisor = supervisor_open(loop, &worker);
    return renderer;
}

void renderer_set_memory(struct renderer *renderer, int64_t memory_bytes) {
    renderer->config.memory_bytes = memory_bytes;
    admit(renderer);
}

const struct worker_health *renderer_health(const struct renderer *renderer) {
    return &renderer->health;
}

void renderer_close(struct renderer *renderer) {
    struct job *job;
    TAILQ_FOREACH (job, &renderer->jobs, link) cancel(job);
    renderer->closing = true;
    close_if_due(renderer);
}
