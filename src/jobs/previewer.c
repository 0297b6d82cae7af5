/* Each preview that is wanted is one fill of the cache:
 *
 *     wait for a slot -> open the source (disk) -> render -> store (disk) -> record (writer)
 *
 * A preview that cannot be stored or recorded is still given to its requests. */
#include "jobs/previewer.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/maintenance/cache.h"
#include "base/durable.h"
#include "jobs/replica/fetching.h"
#include "model/edits/rotation.h"
#include "model/fair_share.h"
#include "store/photos/cached_files.h"

struct previewer {
    const struct services *services;
    TAILQ_HEAD(, fill) fills; /* oldest first */
    int64_t round;            /* the latest in which a fill has started */
    bool is_closing;
};

struct fill {
    struct previewer *previewer;
    struct arena arena;
    SLIST_HEAD(, preview_request) requests; /* never empty; the last one owns the next two */
    const struct version *version;
    struct blob source;
    struct sender sender;
    int64_t round;
    bool is_running;
    bool is_given_up; /* when its turn came, nobody was waiting any more */

    struct render render;
    struct blob file;
    int fd; /* a memory file with the preview */
    bool is_stored;
    struct err err;

    struct fetch_waiter fetch_waiter;
    struct task task;
    struct db_step step;
    TAILQ_ENTRY(fill) link;
};

static const struct cause cause = {"worker", "previews", "previews", "previews", "previews"};

static void start_waiting_fills(struct previewer *previewer);
static void start_fill(struct fill *fill);

static struct library *library_of(const struct fill *fill) {
    return fill->previewer->services->library;
}

static void finish(struct fill *fill) {
    TAILQ_REMOVE(&fill->previewer->fills, fill, link);
    start_waiting_fills(fill->previewer);
    for (struct preview_request *request; (request = SLIST_FIRST(&fill->requests));) {
        SLIST_REMOVE_HEAD(&fill->requests, link);
        request->done(request, fill->file, fill->fd, &fill->err);
    }
    if (fill->render.fd >= 0) close(fill->render.fd);
    if (fill->fd >= 0) close(fill->fd);
    arena_release(&fill->arena);
    free(fill);
}

static void run_on_disk(struct fill *fill, struct task task) {
    fill->task = task;
    pool_submit_for(library_of(fill)->disk, &fill->task, sender_client_key(fill->sender));
}

static bool record(struct db_step *step, struct db *db, struct err *e) {
    struct fill *fill = CONTAINER_OF(step, struct fill, step);
    return cache_add(db, library_of(fill), fill->version, fill->file, e);
}

static void on_recorded(struct db_step *step) {
    finish(CONTAINER_OF(step, struct fill, step));
}

static void store(struct task *task, UNUSED void *thread_state) {
    struct fill *fill = CONTAINER_OF(task, struct fill, task);
    struct thumbnail webp = fill->render.thumbnails[VARIANT_L];
    fill->file.size_bytes = (int64_t)webp.size;
    fill->file.sha256 = arena_text(&fill->arena, sha256_of(webp.bytes, webp.size).hex);
    fill->fd = memfd_create("preview", MFD_CLOEXEC);
    if (fill->fd < 0 || durable_write(fill->fd, webp.bytes, webp.size) < 0)
        err_set(&fill->err, ERR_BUSY, "The server has no memory for the preview just now.");
    struct err ignored;
    fill->is_stored = cache_write(library_of(fill), fill->file, webp.bytes, &ignored);
}

static void on_stored(struct task *task) {
    struct fill *fill = CONTAINER_OF(task, struct fill, task);
    if (!fill->is_stored) {
        finish(fill);
        return;
    }
    fill->step = (struct db_step){
        .run = record, .done = on_recorded, .arena = &fill->arena, .cause = &cause};
    store_write(library_of(fill)->store, &fill->step);
}

static void on_rendered(struct render *render) {
    struct fill *fill = CONTAINER_OF(render, struct fill, render);
    const struct failure *failure = &render->failure;
    if (failure->class == FAILURE_NONE) {
        LOG(LOG_INFO, "a preview was made", LOG_TEXT("photoId", fill->version->photo.id),
            LOG_INT("cpuMs", render->cpu_us / 1000));
        run_on_disk(fill, (struct task){.run = store, .done = on_stored});
        return;
    }
    LOG(LOG_WARN, "a preview could not be made", LOG_TEXT("photoId", fill->version->photo.id),
        LOG_TEXT("error", failure->detail));
    err_set(&fill->err, failure->class == FAILURE_PERMANENT ? ERR_CONFLICT : ERR_BUSY,
            "The preview could not be made: %s", failure->detail);
    finish(fill);
}

static void open_source(struct task *task, UNUSED void *thread_state) {
    struct fill *fill = CONTAINER_OF(task, struct fill, task);
    struct err e;
    if (fill->is_given_up) return;
    if (!blob_open_verified(library_of(fill)->blobs, fill->source, &fill->render.fd, &e))
        fill->err = e;
}

static void on_fetch_ended(struct fetch_waiter *waiter) {
    start_fill(CONTAINER_OF(waiter, struct fill, fetch_waiter));
}

static void on_opened(struct task *task) {
    struct fill *fill = CONTAINER_OF(task, struct fill, task);
    if (blob_is_being_fetched(&fill->err)) {
        fill->err.code = ERR_NONE;
        fill->fetch_waiter.retry = on_fetch_ended;
        fetch_wait(library_of(fill), &fill->fetch_waiter);
        return;
    }
    if (fill->is_given_up || fill->previewer->is_closing)
        err_set(&fill->err, ERR_BUSY, "The preview was not made. Try again.");
    if (fill->err.code != ERR_NONE) {
        finish(fill);
        return;
    }
    fill->render = (struct render){.fd = fill->render.fd,
                                   .sender = fill->sender,
                                   .is_preview = true,
                                   .rotation = version_rotation(fill->version),
                                   .arena = &fill->arena,
                                   .done = on_rendered};
    renderer_render(fill->previewer->services->renderer, &fill->render);
}

static bool is_for_client(const struct fill *fill, struct sender sender) {
    return sender_client_key(fill->sender) == sender_client_key(sender);
}

/* Clients take turns: each gets one fill in a round. A client is an account, or all its links. */
static int64_t next_round_for(const struct previewer *previewer, struct sender sender) {
    int64_t round = previewer->round;
    const struct fill *fill;
    TAILQ_FOREACH (fill, &previewer->fills, link) {
        if (is_for_client(fill, sender)) round = LARGER(round, fill->round + 1);
    }
    return round;
}

/* `workers` fills run at once. A client that has none running may take a spare slot, so that it
 * does not wait for another's slow pictures. NULL if no fill may start. */
static struct fill *choose_fill(const struct previewer *previewer) {
    struct fill *next = NULL;
    struct fill *fill;
    TAILQ_FOREACH (fill, &previewer->fills, link) {
        if (!fill->is_running && (!next || fill->round < next->round)) next = fill;
    }
    if (!next || previewer->is_closing) return next;

    int64_t free_slots = previewer->services->library->settings->workers;
    bool has_one_running = false;
    TAILQ_FOREACH (fill, &previewer->fills, link) {
        free_slots -= fill->is_running;
        has_one_running |= fill->is_running && is_for_client(fill, next->sender);
    }
    return free_slots + (has_one_running ? 0 : SPARE_SLOTS) > 0 ? next : NULL;
}

/* Someone who swipes through photos leaves many requests behind. */
static bool is_abandoned(const struct fill *fill) {
    struct preview_request *request;
    SLIST_FOREACH(request, &fill->requests, link) {
        if (!request->is_abandoned(request)) return false;
    }
    return true;
}

static void start_fill(struct fill *fill) {
    fill->is_given_up = fill->previewer->is_closing || is_abandoned(fill);
    run_on_disk(fill, (struct task){.run = open_source, .done = on_opened});
}

static void start_waiting_fills(struct previewer *previewer) {
    for (struct fill *fill; (fill = choose_fill(previewer));) {
        fill->is_running = true;
        previewer->round = LARGER(previewer->round, fill->round);
        start_fill(fill);
    }
    if (previewer->is_closing && TAILQ_EMPTY(&previewer->fills)) free(previewer);
}

static struct fill *find_or_add_fill(struct previewer *previewer, const struct preview *preview) {
    struct fill *fill;
    TAILQ_FOREACH (fill, &previewer->fills, link) {
        if (!fill->is_given_up && text_equal(fill->file.key, preview->key)) return fill;
    }
    fill = HEAP_NEW(struct fill);
    *fill = (struct fill){.previewer = previewer,
                          .version = &preview->version,
                          .source = preview->source,
                          .round = INT64_MAX,
                          .render.fd = -1,
                          .fd = -1};
    fill->file.key = arena_text(&fill->arena, preview->key);
    TAILQ_INSERT_TAIL(&previewer->fills, fill, link);
    return fill;
}

/* A fill that several clients want takes the earliest of their turns. */
void previewer_request(struct previewer *previewer, struct preview_request *request) {
    int64_t round = next_round_for(previewer, request->sender);
    struct fill *fill = find_or_add_fill(previewer, request->preview);
    SLIST_INSERT_HEAD(&fill->requests, request, link);
    if (!fill->is_running && round < fill->round) {
        fill->round = round;
        fill->sender = request->sender;
    }
    start_waiting_fills(previewer);
}

struct touch {
    struct db_step step;
    struct arena arena;
    const char *key;
};

static bool run_touch(struct db_step *step, struct db *db, struct err *e) {
    return cached_files_touch(db, CONTAINER_OF(step, struct touch, step)->key, e);
}

static void on_touched(struct db_step *step) {
    struct touch *touch = CONTAINER_OF(step, struct touch, step);
    arena_release(&touch->arena);
    free(touch);
}

void previewer_touch(struct previewer *previewer, const char *key, struct sender sender) {
    struct touch *touch = HEAP_NEW(struct touch);
    touch->key = arena_text(&touch->arena, key);
    touch->step = (struct db_step){.run = run_touch,
                                   .done = on_touched,
                                   .arena = &touch->arena,
                                   .cause = &cause,
                                   .client_key = sender_client_key(sender)};
    store_write(previewer->services->library->store, &touch->step);
}

struct previewer *previewer_open(const struct services *services) {
    struct previewer *previewer = HEAP_NEW(struct previewer);
    previewer->services = services;
    TAILQ_INIT(&previewer->fills);
    return previewer;
}

void previewer_close(struct previewer *previewer) {
    previewer->is_closing = true;
    start_waiting_fills(previewer);
}
