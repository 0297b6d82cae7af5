#include "base/pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/err.h"
#include "base/priority.h"

#define CLIENT_SLOTS 127

/* A client that has used this much more time than the first client of a batch stays out of that
 * batch. Otherwise quick tasks would be answered only after the slow task in their batch. */
#define BATCH_LEAD_NS (20 * 1000000LL)

struct queue {
    struct task *first;
    struct task *last;
};

/* The tasks and the used time of all client keys that share one slot. */
struct client {
    struct queue waiting;
    int64_t used_ns;
    size_t threads;
};

struct thread {
    struct pool *pool;
    pthread_t id;
    void *state;
};

struct pool {
    struct pool_config config;

    /* Threads wake the loop through an eventfd, and not a uv_async. Before libuv 1.45, a loop that
     * a uv_async wakes can preempt the sending thread, and then spins until that thread runs
     * again. */
    int finished_fd;
    uv_poll_t finished_signal; /* keeps the loop alive only while tasks are unfinished */
    uv_prepare_t turn_end;     /* active while a batch is being gathered */
    size_t unfinished;
    size_t unfinished_of[CLIENT_SLOTS];

    pthread_mutex_t lock; /* guards all below */
    struct client clients[CLIENT_SLOTS];
    size_t waiting_count;
    /* The used time of the client that was served last. A client that was idle starts from here, so
     * that it cannot save up time. */
    int64_t served_ns;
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

static struct client *least_served(struct pool *pool) {
    size_t threads_max = pool->config.threads - pool->config.keeps_a_thread;
    struct client *least = NULL;
    for (size_t i = 0; i < CLIENT_SLOTS && pool->waiting_count > 0; i++) {
        struct client *client = &pool->clients[i];
        if (!client->waiting.first || client->threads >= threads_max) continue;
        if (!least || client->used_ns < least->used_ns) least = client;
    }
    return least;
}

static struct queue take_first(struct pool *pool, struct client *client) {
    struct task *task = client->waiting.first;
    client->waiting.first = task->next;
    if (!task->next) client->waiting.last = NULL;
    pool->waiting_count--;
    task->next = NULL;
    return (struct queue){task, task};
}

static bool is_batched(const struct pool *pool, const struct task *task) {
    return pool->config.run_batch && !task->runs_alone;
}

/* Takes one task, or a whole batch, starting with the tasks of that client. */
static struct queue take_tasks(struct pool *pool, struct client *client) {
    size_t most = is_batched(pool, client->waiting.first) ? pool->config.batch_max : 1;
    pool->served_ns = LARGER(pool->served_ns, client->used_ns);
    struct queue taken = take_first(pool, client);
    for (size_t count = 1; count < most; count++) {
        if (!client->waiting.first) client = least_served(pool);
        if (!client || client->used_ns > pool->served_ns + BATCH_LEAD_NS) break;
        if (!is_batched(pool, client->waiting.first)) break;
        queue_append(&taken, take_first(pool, client));
    }
    return taken;
}

/* Puts tasks back at the heads of their clients' queues, in the order that they had. */
static void put_back(struct pool *pool, struct task *tasks) {
    struct task *reversed = NULL;
    for (struct task *next; tasks; tasks = next) {
        next = tasks->next;
        tasks->next = reversed;
        reversed = tasks;
    }
    for (struct task *next; reversed; reversed = next) {
        struct queue *waiting = &pool->clients[reversed->client_key].waiting;
        next = reversed->next;
        reversed->next = waiting->first;
        waiting->first = reversed;
        if (!waiting->last) waiting->last = reversed;
        pool->waiting_count++;
    }
}

/* Divides the time among the clients of those tasks, and returns the last task. */
static struct task *charge_time(struct pool *pool, struct task *first, int64_t took_ns) {
    double all_costs = 0;
    struct task *last = first;
    for (struct task *task = first; task; task = task->next) all_costs += (double)task->cost_ns;
    for (struct task *task = first; task; task = task->next) {
        double share = (double)task->cost_ns / all_costs;
        pool->clients[task->client_key].used_ns += (int64_t)(share * (double)took_ns);
        last = task;
    }
    return last;
}

static bool is_ahead_of_loop(const struct pool *pool) {
    return pool->config.finished_max > 0 && pool->finished_runs >= pool->config.finished_max;
}

/* Queues finished tasks for the loop. The caller holds the lock, which is released while the loop
 * is woken. */
static void hand_back(struct pool *pool, struct queue tasks) {
    queue_append(&pool->finished, tasks);
    if (pool->finished_runs++ > 0) return;
    pthread_mutex_unlock(&pool->lock);
    eventfd_write(pool->finished_fd, 1);
    pthread_mutex_lock(&pool->lock);
}

static void *serve(void *argument) {
    struct thread *thread = argument;
    struct pool *pool = thread->pool;
    const struct pool_config *config = &pool->config;
    if (config->is_prompt) priority_be_prompt();
    if (config->niceness) priority_lower(config->niceness);

    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        struct client *client = is_ahead_of_loop(pool) ? NULL : least_served(pool);
        if (!client) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        struct queue taken = take_tasks(pool, client);
        client->threads++;
        if (config->run_batch && pool->waiting_count > 0) pthread_cond_signal(&pool->changed);
        pthread_mutex_unlock(&pool->lock);

        uint64_t began_ns = uv_hrtime();
        struct task *not_run = NULL;
        if (config->run_batch) {
            not_run = config->run_batch(taken.first, thread->state);
        } else {
            taken.first->run(taken.first, thread->state);
        }
        int64_t took_ns = (int64_t)(uv_hrtime() - began_ns);

        pthread_mutex_lock(&pool->lock);
        client->threads--;
        put_back(pool, not_run);
        taken.last = charge_time(pool, taken.first, took_ns);
        hand_back(pool, taken);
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
        pool->unfinished_of[task->client_key]--;
        if (--pool->unfinished == 0) uv_unref((uv_handle_t *)signal);
        task->done(task);
    }
}

static void on_turn_end(uv_prepare_t *turn_end) {
    struct pool *pool = turn_end->data;
    uv_prepare_stop(turn_end);
    pthread_cond_signal(&pool->changed);
}

struct pool *pool_open(uv_loop_t *loop, const struct pool_config *config) {
    struct pool *pool = heap_new(sizeof *pool + config->threads * sizeof pool->threads[0]);
    pool->config = *config;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->finished_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (pool->finished_fd < 0 || uv_poll_init(loop, &pool->finished_signal, pool->finished_fd) != 0)
        die("cannot wake the loop");
    uv_prepare_init(loop, &pool->turn_end);
    pool->finished_signal.data = pool->turn_end.data = pool;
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

void pool_submit_for(struct pool *pool, struct task *task, size_t client_key) {
    if (pool->unfinished++ == 0) uv_ref((uv_handle_t *)&pool->finished_signal);
    task->next = NULL;
    task->client_key = client_key % CLIENT_SLOTS;
    task->cost_ns = 1;
    pool->unfinished_of[task->client_key]++;

    struct client *submitter = &pool->clients[task->client_key];
    pthread_mutex_lock(&pool->lock);
    if (!submitter->waiting.first) submitter->used_ns = LARGER(submitter->used_ns, pool->served_ns);
    queue_append(&submitter->waiting, (struct queue){task, task});
    pool->waiting_count++;
    bool awaits_batch = is_batched(pool, task);
    pthread_mutex_unlock(&pool->lock);
    if (awaits_batch) {
        uv_prepare_start(&pool->turn_end, on_turn_end);
    } else {
        pthread_cond_signal(&pool->changed);
    }
}

size_t pool_unfinished(const struct pool *pool) {
    return pool->unfinished;
}

size_t pool_unfinished_for(const struct pool *pool, size_t client_key) {
    return pool->unfinished_of[client_key % CLIENT_SLOTS];
}

static void on_closed(uv_handle_t *signal) {
    struct pool *pool = signal->data;
    close(pool->finished_fd);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void on_turn_end_closed(uv_handle_t *turn_end) {
    struct pool *pool = turn_end->data;
    uv_close((uv_handle_t *)&pool->finished_signal, on_closed);
}

void pool_close(struct pool *pool) {
    if (pool->unfinished > 0) die("the %s pool was closed with work left", pool->config.name);
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    for (size_t i = 0; i < pool->config.threads; i++) pthread_join(pool->threads[i].id, NULL);
    uv_close((uv_handle_t *)&pool->turn_end, on_turn_end_closed);
}
