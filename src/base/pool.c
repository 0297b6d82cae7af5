#include "base/pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/err.h"
#include "base/priority.h"

#define PARTIES 61

struct queue {
    struct task *first;
    struct task *last;
};

struct thread {
    struct pool *pool;
    pthread_t id;
    void *state;
};

struct pool {
    struct pool_config config;

    /* Not a uv_async: before libuv 1.45, the loop spins until the sender that it has just pushed
     * off its core gets to run again. */
    int finished_fd;
    uv_poll_t finished_signal; /* keeps the loop alive only while tasks are unfinished */
    size_t unfinished;

    pthread_mutex_t lock; /* guards all below */
    struct queue waiting[PARTIES];
    size_t last_party;
    struct queue finished;
    size_t finished_runs;
    bool closing;
    pthread_cond_t changed;

    struct thread threads[];
};

static void queue_append(struct queue *queue, struct queue more) {
    if (queue->last) {
        queue->last->next = more.first;
    } else {
        queue->first = more.first;
    }
    queue->last = more.last;
}

static struct queue queue_take(struct queue *queue, size_t most) {
    struct queue taken = {queue->first, queue->first};
    while (--most > 0 && taken.last->next) taken.last = taken.last->next;
    queue->first = taken.last->next;
    if (!queue->first) queue->last = NULL;
    taken.last->next = NULL;
    return taken;
}

static struct queue *next_in_turn(struct pool *pool) {
    for (size_t i = 1; i <= PARTIES; i++) {
        size_t party = (pool->last_party + i) % PARTIES;
        if (!pool->waiting[party].first) continue;
        pool->last_party = party;
        return &pool->waiting[party];
    }
    return NULL;
}

static bool is_ahead_of_loop(const struct pool *pool) {
    return pool->config.finished_max > 0 && pool->finished_runs >= pool->config.finished_max;
}

static void hand_back(struct pool *pool, struct queue tasks) {
    pthread_mutex_lock(&pool->lock);
    queue_append(&pool->finished, tasks);
    bool is_first = pool->finished_runs++ == 0;
    pthread_mutex_unlock(&pool->lock);
    if (is_first) eventfd_write(pool->finished_fd, 1);
}

static void *serve(void *argument) {
    struct thread *thread = argument;
    struct pool *pool = thread->pool;
    const struct pool_config *config = &pool->config;
    if (config->is_prompt) priority_be_prompt();
    if (config->niceness) priority_give_way(config->niceness);

    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        struct queue *waiting = is_ahead_of_loop(pool) ? NULL : next_in_turn(pool);
        if (!waiting) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        struct queue taken = queue_take(waiting, config->run_batch ? config->batch_max : 1);
        pthread_mutex_unlock(&pool->lock);

        if (config->run_batch) {
            config->run_batch(taken.first, thread->state);
        } else {
            taken.first->run(taken.first, thread->state);
        }

        hand_back(pool, taken);
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void on_finished(uv_poll_t *signal, UNUSED int status, UNUSED int events) {
    struct pool *pool = signal->data;
    eventfd_read(pool->finished_fd, &(eventfd_t){0});
    pthread_mutex_lock(&pool->lock);
    struct task *next = pool->finished.first;
    pool->finished = (struct queue){0};
    if (is_ahead_of_loop(pool)) pthread_cond_broadcast(&pool->changed);
    pool->finished_runs = 0;
    pthread_mutex_unlock(&pool->lock);

    while (next) {
        struct task *task = next;
        next = task->next;
        if (--pool->unfinished == 0) uv_unref((uv_handle_t *)signal);
        task->done(task);
    }
}

struct pool *pool_open(uv_loop_t *loop, const struct pool_config *config) {
    struct pool *pool = heap_new(sizeof *pool + config->threads * sizeof pool->threads[0]);
    pool->config = *config;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->finished_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (pool->finished_fd < 0 || uv_poll_init(loop, &pool->finished_signal, pool->finished_fd) != 0)
        die("cannot wake the loop");
    pool->finished_signal.data = pool;
    uv_poll_start(&pool->finished_signal, UV_READABLE, on_finished);
    uv_unref((uv_handle_t *)&pool->finished_signal);

    for (size_t i = 0; i < config->threads; i++) {
        struct thread *thread = &pool->threads[i];
        thread->pool = pool;
        thread->state = config->thread_states ? config->thread_states[i] : NULL;
        if (pthread_create(&thread->id, NULL, serve, thread) != 0) die("cannot start a thread");
        pthread_setname_np(thread->id, config->name);
    }
    return pool;
}

void pool_submit(struct pool *pool, struct task *task) {
    pool_submit_for(pool, task, 0);
}

void pool_submit_for(struct pool *pool, struct task *task, size_t party) {
    if (pool->unfinished++ == 0) uv_ref((uv_handle_t *)&pool->finished_signal);
    task->next = NULL;
    pthread_mutex_lock(&pool->lock);
    queue_append(&pool->waiting[party % PARTIES], (struct queue){task, task});
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->changed);
}

size_t pool_unfinished(const struct pool *pool) {
    return pool->unfinished;
}

static void on_closed(uv_handle_t *signal) {
    struct pool *pool = signal->data;
    close(pool->finished_fd);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_close(struct pool *pool) {
    if (pool->unfinished > 0) die("the %s pool was closed with work left", pool->config.name);
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    for (size_t i = 0; i < pool->config.threads; i++) pthread_join(pool->threads[i].id, NULL);
    uv_close((uv_handle_t *)&pool->finished_signal, on_closed);
}
