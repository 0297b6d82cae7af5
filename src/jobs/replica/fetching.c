/* The fetchers bring evicted originals into the cache for whoever wants to read them.
 *
 *     free -> queued -> running -> done or failed -> free
 *
 * A fetch that is done keeps its file open until a reader has had it. So the reader gets it even if
 * it is larger than the whole cache, or if others have pushed it out meanwhile. */
#include "jobs/replica/fetching.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "app/maintenance/cache.h"
#include "base/clock.h"
#include "base/failpoint.h"
#include "blob/output.h"
#include "jobs/replica/threads.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/cached_files.h"

#define RETRY_MS 250
#define FAR_LARGER 16
#define HELD_MS (30 * SECOND_MS) /* after its last use */
#define REMEMBERED_MS \
    (3 * SECOND_MS) /* how a fetch has ended, for the readers that wait for it \
                     */

static void retry_waiters(struct replicator *r) {
    struct fetch_waiter *next = STAILQ_FIRST(&r->waiters);
    STAILQ_INIT(&r->waiters);
    uv_timer_stop(&r->retry_timer);
    while (next) {
        struct fetch_waiter *waiter = next;
        next = STAILQ_NEXT(waiter, link);
        waiter->retry(waiter);
    }
}

static void on_retry_timer(uv_timer_t *timer) {
    retry_waiters(timer->data);
}

static void on_fetch_ended(uv_async_t *signal) {
    retry_waiters(signal->data);
}

void fetch_wait(struct library *library, struct fetch_waiter *waiter) {
    struct replicator *r = library->replicator;
    if (STAILQ_EMPTY(&r->waiters)) uv_timer_start(&r->retry_timer, on_retry_timer, RETRY_MS, 0);
    STAILQ_INSERT_TAIL(&r->waiters, waiter, link);
}

/* Without a limit the order does not matter yet, and a download should cost no write. A use that
 * finds the list full is not noted. */
void original_note_use(struct library *library, const char *sha256) {
    struct replicator *r = library->replicator;
    if (!r || library->settings->local_originals_bytes == SETTING_NEVER) return;
    pthread_mutex_lock(&r->lock);
    struct uses *uses = &r->uses;
    bool is_repeat = uses->count > 0 && text_equal(uses->items[uses->count - 1].hex, sha256);
    if (!is_repeat && uses->count < USES_MAX) {
        TEXT_COPY(uses->items[uses->count].hex, sha256);
        uses->count++;
    }
    pthread_mutex_unlock(&r->lock);
}

/* A new descriptor with an offset of its own, also for a file that has lost its name. */
static bool reopen(int fd, int *new_fd, struct err *e) {
    char path[40];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    *new_fd = open(path, O_RDONLY | O_CLOEXEC);
    return *new_fd >= 0 || fail_errno(e, "cannot open a fetched original");
}

static void free_fetch(struct fetch *fetch) {
    if (fetch->state == FETCH_DONE) close(fetch->fd);
    *fetch = (struct fetch){0};
}

/* With `lock` held. If a file of wanted_bytes is about to be fetched, this also frees those that a
 * reader has had, unless they are far larger: a video that is being played is asked for again and
 * again.
 */
static void free_old_fetches(struct replicator *r, int64_t wanted_bytes) {
    int64_t now_ms = clock_monotonic_ms();
    for (struct fetch *fetch = r->fetches; fetch < r->fetches + FETCHES_MAX; fetch++) {
        bool has_ended = fetch->state == FETCH_DONE || fetch->state == FETCH_FAILED;
        bool is_in_the_way =
            fetch->was_opened && fetch->original.size_bytes / FAR_LARGER < wanted_bytes;
        if (has_ended && (now_ms >= fetch->expires_ms || is_in_the_way)) free_fetch(fetch);
    }
}

static bool open_or_queue(struct replicator *r, struct blob original, int *fd, struct err *e) {
    if (r->is_stopping) return blob_fail_unavailable(e, "the server is stopping");
    free_old_fetches(r, 0);
    for (struct fetch *fetch = r->fetches; fetch < r->fetches + FETCHES_MAX; fetch++) {
        if (!text_equal(fetch->original.sha256.hex, original.sha256)) continue;
        if (fetch->state == FETCH_FAILED) return blob_fail_unavailable(e, fetch->err.text);
        if (fetch->state != FETCH_DONE) return blob_fail_fetching(e);
        bool ok = reopen(fetch->fd, fd, e);
        fetch->was_opened = true;
        fetch->expires_ms = clock_monotonic_ms() + HELD_MS;
        return ok;
    }
    if (clock_monotonic_ms() < r->outage_until_ms) return blob_fail_unavailable(e, r->outage.text);

    free_old_fetches(r, original.size_bytes);
    for (struct fetch *fetch = r->fetches; fetch < r->fetches + FETCHES_MAX; fetch++) {
        if (fetch->state != FETCH_FREE) continue;
        *fetch = (struct fetch){FETCH_QUEUED, .number = ++r->fetch_count,
                                .original.size_bytes = original.size_bytes};
        TEXT_COPY(fetch->original.sha256.hex, original.sha256);
        pthread_cond_signal(&r->wake_fetchers);
        break;
    }
    return blob_fail_fetching(e); /* also if all places are taken: the reader will ask again */
}

static bool fetch_original(void *context, struct blob original, int *fd, struct err *e) {
    struct replicator *r = context;
    pthread_mutex_lock(&r->lock);
    bool ok = open_or_queue(r, original, fd, e);
    pthread_mutex_unlock(&r->lock);
    return ok;
}

/* The reader has found the file in the cache, so it need not be held for anyone. */
static void on_cache_hit(void *context, const char *sha256) {
    struct replicator *r = context;
    pthread_mutex_lock(&r->lock);
    for (struct fetch *fetch = r->fetches; fetch < r->fetches + FETCHES_MAX; fetch++) {
        if (fetch->state == FETCH_DONE && text_equal(fetch->original.sha256.hex, sha256))
            free_fetch(fetch);
    }
    pthread_mutex_unlock(&r->lock);
}

void fetching_open(struct replicator *r) {
    struct blob_remote *remote = blobs_remote(r->library->blobs);
    remote->fetch = fetch_original;
    remote->on_cache_hit = on_cache_hit;
    remote->fetch_context = r;
    STAILQ_INIT(&r->waiters);
    pthread_cond_init(&r->wake_fetchers, NULL);
    uv_timer_init(r->library->loop, &r->retry_timer);
    uv_async_init(r->library->loop, &r->fetch_ended, on_fetch_ended);
    uv_unref((uv_handle_t *)&r->fetch_ended);
    r->retry_timer.data = r->fetch_ended.data = r;
    r->open_handles += 2;
}

void fetching_close(struct replicator *r, uv_close_cb on_closed) {
    blobs_remote(r->library->blobs)->fetch = NULL;
    for (size_t i = 0; i < FETCHES_MAX; i++) free_fetch(&r->fetches[i]);
    uv_close((uv_handle_t *)&r->retry_timer, on_closed);
    uv_close((uv_handle_t *)&r->fetch_ended, on_closed);
}

static bool read_state(struct db *db, void *state, struct err *e) {
    return replica_state_read(db, state, e);
}

/* Reading needs no connection, so it works in a command's own server and in a paused library. */
static bool get_keys(struct replica_thread *t, bool *has_keys, struct err *e) {
    struct replicator *r = t->replicator;
    pthread_mutex_lock(&r->lock);
    if (r->is_connected) t->bucket.keys = r->keys;
    *has_keys |= r->is_connected;
    pthread_mutex_unlock(&r->lock);
    if (*has_keys) return true;

    struct replica_state state;
    if (!db_call_read(&t->db, read_state, &state, e)) return false;
    *has_keys = header_open(state.header ? state.header : "", NULL,
                            bucket_passphrase(t->library->settings), &t->bucket.keys, e);
    if (!*has_keys) e->code = ERR_DENIED;
    return *has_keys;
}

struct caching {
    struct library *library;
    struct blob file;
};

/* The copy is tied to one of its versions, and goes with that. */
static bool record_copy(struct db *db, void *context, struct err *e) {
    const struct caching *c = context;
    int64_t version_key = 0;
    const char *photo_id = NULL;
    if (!originals_find_clean_version(db, c->file.sha256, &version_key, &photo_id, e))
        return e->code == ERR_NOT_FOUND && tombstones_insert(db, c->file.key, NULL, e);
    return cached_files_insert(db, version_key, c->file, e) && cache_trim(db, c->library, e);
}

/* The reader gets the file whether or not it can be cached. */
static void cache_copy(struct replica_thread *t, struct blob_output *output, struct blob file) {
    struct caching caching = {t->library, file};
    struct hash hash;
    struct err e;
    if (!blob_output_finish(output, &hash, &e) || !SYS("replica.cached", 0, &e) ||
        !db_call_write(&t->db, record_copy, &caching, &e)) {
        LOG(LOG_WARN, "a fetched original is not cached", LOG_TEXT("error", e.text));
    }
}

static bool download(struct replica_thread *t, const struct original *original, int *fd,
                     struct err *e) {
    const char *sha256 = original->sha256.hex;
    struct blob file = {blob_key_of_fetched(&t->arena, sha256), original->size_bytes, sha256};
    bool fits = cache_can_hold(t->library, file.size_bytes);
    struct blob_output *output = blob_output_open(t->library->blobs, file.key, file.size_bytes, e);
    if (!output) return false;
    bool ok = replica_download(t, original, blob_output_fd(output), e) &&
              reopen(blob_output_fd(output), fd, e);
    if (ok && fits) cache_copy(t, output, file);
    blob_output_close(output);
    return ok;
}

static struct fetch *wait_for_fetch(struct replicator *r) {
    struct fetch *next = NULL;
    pthread_mutex_lock(&r->lock);
    while (!next && !r->is_stopping) {
        free_old_fetches(r, 0);
        for (struct fetch *fetch = r->fetches; fetch < r->fetches + FETCHES_MAX; fetch++) {
            if (fetch->state == FETCH_QUEUED && (!next || fetch->number < next->number))
                next = fetch;
        }
        if (!next) replicator_wait(r, &r->wake_fetchers, HELD_MS);
    }
    if (next) next->state = FETCH_RUNNING;
    pthread_mutex_unlock(&r->lock);
    return next;
}

static void fail_fetch(struct fetch *fetch, const struct err *e) {
    fetch->state = FETCH_FAILED;
    fetch->err = *e;
    fetch->expires_ms = clock_monotonic_ms() + REMEMBERED_MS;
}

/* If the store is at fault, the other readers are told at once, and do not each wait to find out.
 */
static void end_fetch(struct replicator *r, struct fetch *fetch, int fd, const struct err *e) {
    pthread_mutex_lock(&r->lock);
    if (e) {
        fail_fetch(fetch, e);
    } else {
        fetch->state = FETCH_DONE;
        fetch->fd = fd;
        fetch->expires_ms = clock_monotonic_ms() + REMEMBERED_MS;
    }
    if (e && (e->code == ERR_RECEIVER || e->code == ERR_DENIED || e->code == ERR_GONE)) {
        r->outage = *e;
        r->outage_until_ms = fetch->expires_ms;
        for (struct fetch *other = r->fetches; other < r->fetches + FETCHES_MAX; other++) {
            if (other->state == FETCH_QUEUED) fail_fetch(other, e);
        }
    }
    pthread_mutex_unlock(&r->lock);
    uv_async_send(&r->fetch_ended);
}

void fetcher_run(struct replica_thread *t) {
    bool has_keys = false;
    for (struct fetch *fetch; (fetch = wait_for_fetch(t->replicator));) {
        int fd = -1;
        struct err e;
        bool ok = get_keys(t, &has_keys, &e) && download(t, &fetch->original, &fd, &e);
        if (!ok) LOG(LOG_WARN, "an original cannot be fetched", LOG_TEXT("error", e.text));
        end_fetch(t->replicator, fetch, fd, ok ? NULL : &e);
        arena_release(&t->arena);
    }
}
