/* A render waits for its grant of memory, then runs in a child. A child that needs more says so
 * after reading the header; the render then keeps its place in line, waits, and runs again.
 * If that was only its guess, and proves too little, it runs again with what it needs at worst, or
 * with all that there is. A video always needs more. With that grant it runs as ffmpeg, and then
 * once more with the poster. */
#include "workers/renderer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "workers/ffmpeg.h"
#include "workers/launcher.h"
#include "workers/render_check.h"
#include "workers/supervisor.h"

#define RUNS_MAX 3
#define START_TIMEOUT_MS MINUTE_MS

_Static_assert(sizeof(struct render_request) <= sizeof((struct message *)0)->body,
               "a request fits a message");

struct renderer {
    struct renderer_config config;
    struct worker_health health;
    uv_loop_t *loop;
    struct worker_config worker;
    struct supervisor *supervisor;
    int launchers;
    bool closing;
    int64_t granted_bytes;
    TAILQ_HEAD(, job) jobs; /* oldest first */
};

struct job {
    struct renderer *renderer;
    struct render *render;
    struct child child;
    struct launcher *launcher; /* while it runs as ffmpeg */
    struct render_request request;
    bool waiting;
    int64_t granted_bytes;
    bool has_borrowed; /* its grant is from the reserve, and not from the budget */
    int64_t needs_at_worst_bytes;
    int runs;
    TAILQ_ENTRY(job) link;
};

static void run(struct job *job, int64_t grant_bytes) {
    struct renderer *renderer = job->renderer;
    job->waiting = false;
    job->child.is_command = job->request.step == RENDER_STEP_FFMPEG;
    job->child.answer_max_bytes =
        job->child.is_command ? FFMPEG_LOG_MAX_BYTES : RENDER_ANSWER_MAX_BYTES;
    job->runs += !job->child.is_command;
    job->granted_bytes = grant_bytes;
    if (!job->has_borrowed) renderer->granted_bytes += grant_bytes;
    if (job->child.is_command) {
        job->launcher = launcher_open(renderer->loop, &renderer->worker, &job->child);
        renderer->launchers++;
    } else {
        supervisor_run(renderer->supervisor, &job->child);
    }
}

/* The supervisor frees the renderer, so it closes after the launchers. */
static void close_if_due(struct renderer *renderer) {
    if (renderer->closing && renderer->launchers == 0) supervisor_close(renderer->supervisor);
}

static void end_launch(struct job *job) {
    launcher_close(job->launcher);
    job->launcher = NULL;
    job->renderer->launchers--;
    close_if_due(job->renderer);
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

/* The budget is granted strictly in order, so that a stream of small pictures cannot starve a large
 * one. Whoever passes the queue borrows from the reserve, which delays nobody in it. */
static void admit(struct renderer *renderer) {
    bool is_blocked = false;
    struct job *job;
    TAILQ_FOREACH (job, &renderer->jobs, link) {
        if (!job->waiting) continue;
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

static void ask_for_poster(struct job *job) {
    struct failure *failure = &job->render->failure;
    job->request.step = RENDER_STEP_FFMPEG;
    job->waiting = false;
    if (!ffmpeg_find(job->request.ffmpeg, sizeof job->request.ffmpeg, failure)) return;
    job->child.extra = answer_file_open(RENDER_POSTER_MAX_BYTES);
    job->waiting = job->child.extra >= 0;
    if (!job->waiting) {
        failure_set(failure, FAILURE_NOT_THE_JOBS, REASON_NONE,
                    "cannot make a file for the poster: %s", uv_strerror(-errno));
    }
}

static void take_poster(struct job *job) {
    job->request.step = RENDER_STEP_POSTER;
    job->waiting = ffmpeg_succeeded(&job->child, &job->render->failure);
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
    memcpy(render->thumbnails, report.thumbnails, sizeof render->thumbnails);
    render->redaction = report.redaction;
    if (report.needs_bytes == 0) return;
    job->needs_at_worst_bytes = report.needs_at_worst_bytes;
    ask_for_more(job, report.needs_bytes);
    if (job->waiting && job->request.step == RENDER_STEP_FILE &&
        text_after(report.picture.content_type, "video/"))
        ask_for_poster(job);
}

/* A codec that finds no memory may abort, which looks like any other crash. */
static void retry_if_guess_failed(struct job *job) {
    struct failure *failure = &job->render->failure;
    bool may_lack_memory =
        failure->class == FAILURE_TRANSIENT &&
        (failure->reason == REASON_OUT_OF_MEMORY || failure->reason == REASON_WORKER_CRASHED);
    if (!may_lack_memory || job->needs_at_worst_bytes <= job->granted_bytes) return;
    *failure = (struct failure){0};
    int64_t budget_bytes = job->renderer->config.memory_bytes;
    bool had_all = job->granted_bytes == budget_bytes;
    ask_for_more(job, had_all ? job->needs_at_worst_bytes
                              : SMALLER(job->needs_at_worst_bytes, budget_bytes));
}

static void on_child_done(struct child *child) {
    struct job *job = CONTAINER_OF(child, struct job, child);
    struct renderer *renderer = job->renderer;
    struct render *render = job->render;
    if (job->launcher) end_launch(job);
    if (!job->has_borrowed) renderer->granted_bytes -= job->granted_bytes;
    render->cpu_us += child->cpu_us;
    render->failure = child->failure;
    if (render->failure.class == FAILURE_NONE) {
        if (child->is_command)
            take_poster(job);
        else
            take_answer(job);
    }
    retry_if_guess_failed(job);

    bool has_ended = !job->waiting;
    if (has_ended) TAILQ_REMOVE(&renderer->jobs, job, link);
    admit(renderer);
    if (!has_ended) return;
    if (child->extra >= 0) close(child->extra);
    free(job);
    render->done(render);
}

void renderer_render(struct renderer *renderer, struct render *render) {
    const struct renderer_config *config = &renderer->config;
    *render = (struct render){
        .fd = render->fd, .sender = render->sender, .arena = render->arena, .done = render->done};
    struct job *job = HEAP_NEW(struct job);
    job->renderer = renderer;
    job->render = render;
    job->waiting = true;
    job->request = (struct render_request){
        .max_pixels = config->max_pixels,
        .max_side = config->max_side,
        .max_frames = config->max_frames,
        .memory_bytes = SMALLER(RENDER_FIRST_GRANT_BYTES, config->memory_bytes),
    };
    job->child = (struct child){
        .input = render->fd,
        .extra = -1,
        .request = &job->request,
        .request_size = sizeof job->request,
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
    if (job->launcher)
        launcher_cancel(job->launcher);
    else
        supervisor_cancel(job->renderer->supervisor, &job->child);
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
    renderer->loop = loop;
    renderer->worker = (struct worker_config){
        .name = "renderer",
        .program = config->program,
        .allow_unconfined = config->allow_unconfined,
        .start_timeout_ms = START_TIMEOUT_MS,
        .health = &renderer->health,
        .on_change = on_change,
        .on_closed = free,
        .context = renderer,
    };
    renderer->supervisor = supervisor_open(loop, &renderer->worker);
    return renderer;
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
