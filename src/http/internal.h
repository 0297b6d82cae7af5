/* The structs and functions that the files of http/ share. Private to that folder.
 *
 * One rule keeps them simple: libuv's events and the handler's calls only record what has happened.
 * Then connection_advance does all that has become possible, in a loop, and it alone calls the
 * handler. So nothing recurses, and nothing is freed while a caller still uses it. */
#pragma once

#include <sys/queue.h>

#include "base/clock.h"
#include "http/conditions.h"
#include "http/head.h"
#include "http/input.h"
#include "http/listener.h"
#include "http/server.h"

#define READ_MAX_BYTES (256 * KIB)

enum phase {
    PHASE_IDLE,      /* between requests */
    PHASE_HEAD,      /* part of a head has arrived */
    PHASE_EXCHANGE,  /* from on_request to on_finish */
    PHASE_LINGERING, /* the last answer is out, but the client may still be sending */
    PHASE_OVER,
    PHASE_COUNT,
};

enum server_state { SERVER_OPEN, SERVER_IN_GRACE, SERVER_PAST_GRACE };

TAILQ_HEAD(connection_list, connection);

struct http_server {
    uv_loop_t *loop;
    struct http_limits limits;
    struct http_handler handler;
    enum server_state state;
    void (*on_closed)(void *);
    size_t references; /* listeners and connections not yet freed, and one until it is closed */

    struct listener *listeners;
    struct connection_list in_phase[PHASE_COUNT]; /* each in the order of entering the phase */
    size_t tcp_count;
    size_t buffered_bytes;
    size_t peak_buffered_bytes; /* since the last malloc_trim */
    bool has_shed;
    struct connection_list woken;
    uv_idle_t waker;
    uv_timer_t grace;

    int64_t date_second;
    struct time_text date;
    char read_buffer[READ_MAX_BYTES];
};

/* How much longer the server will wait for the client. It counts down only while the server waits
 * for the client, and not while the handler is working. */
struct timeout {
    uv_timer_t timer;
    int64_t left_ms;
    uint64_t moved_ms;       /* when the client last made progress */
    int64_t received_bytes;  /* of the body, since it was last renewed */
    int64_t delivered_bytes; /* of all answers, as of the last check for progress */
    bool has_expired;
};

/* What becomes of a connection after the answer. */
enum next_action { THEN_KEEP_ALIVE, THEN_LINGER, THEN_CLOSE };

struct connection {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_pipe_t pipe;
    } socket;
    struct http_server *server;
    struct peer peer;
    struct timeout timeout;

    enum phase phase;
    uint64_t phase_since_ms;
    TAILQ_ENTRY(connection) phase_link, woken_link;
    bool is_woken;

    struct input input;
    int64_t unwanted_bytes; /* to drop before anything else is read */
    struct head_scan scan;
    struct exchange *exchange;
    int64_t written_bytes;
    size_t buffered_bytes;

    bool is_reading;
    bool has_input_ended;
    bool is_dropped; /* the socket is closing or closed; an exchange may outlive it */
    bool is_socket_closed;
};

/* A source sends an answer's body piece by piece, through answer_send. It is called again when the
 * socket has taken the previous piece. A source that must wait for its next piece sets
 * is_fetching. */
typedef void source_fn(struct exchange *ex);

struct answer {
    struct buffer fields; /* the handler's headers; another thread may be adding to them */
    struct buffer head;   /* the status line and headers; later, each chunk's size line */
    bool is_given;
    enum next_action next_action;

    source_fn *source; /* NULL once the last piece was handed to the socket */
    bool is_fetching;
    struct span memory;
    struct file_source *file;
    http_filter *filter;
    const void *filter_context;
    void (*on_ready)(struct http_exchange *); /* for a stream */
    bool is_chunked;
    bool is_chunk_open;

    uv_write_t write;
    bool is_writing;
    bool is_head_sent;
    size_t writing_body_bytes;
};

struct exchange {
    struct http_exchange x;
    struct connection *connection;
    struct head_options options;
    struct body body;
    struct http_body_reader reader;
    struct answer answer;
    size_t arena_bytes; /* the arena's size when no other thread could last be using it */
    size_t handler_bytes;

    bool wants_body;
    bool is_paused;
    bool is_end_reported;
    enum err_code aborted_with;
};

static inline struct exchange *exchange_of(struct http_exchange *x) {
    return CONTAINER_OF(x, struct exchange, x);
}

/* server.c */
void server_wake(struct connection *c); /* Runs connection_advance before the loop sleeps. */
void server_forget_wake(struct connection *c);
void server_resume_listeners(struct http_server *server);
void server_release(struct http_server *server);

/* connection.c */
void connection_open(struct http_server *server, int fd, const struct peer *peer);
void connection_advance(struct connection *c);
void connection_drop(struct connection *c);  /* Closes the socket at once. Runs no callback. */
void connection_reset(struct connection *c); /* The same, and discards what is still unsent. */

/* memory_budget.c */
void memory_budget_update(struct connection *c);
void memory_budget_shed(struct http_server *server, const struct connection *spared);
bool memory_budget_is_tight(const struct http_server *server);

/* timeout.c */
uint64_t timeout_stalled_ms(const struct connection *c);
void timeout_renew(struct connection *c, int64_t ms);
void timeout_count_down(struct connection *c, bool is_waiting);
void timeout_note_received(struct connection *c, size_t size);
bool timeout_renew_if_delivering(struct connection *c);

/* exchange.c. A step function does one thing and returns true, or finds nothing to do. */
void exchange_start(struct connection *c, struct span head, const struct err *refusal);
bool exchange_step(struct exchange *ex);
bool exchange_is_receiving(const struct exchange *ex);
bool exchange_is_over(const struct exchange *ex);
void exchange_finish(struct exchange *ex);
enum next_action exchange_abandon_body(struct exchange *ex);

/* answer.c */
void answer_start(struct exchange *ex, int status, int64_t size, source_fn *source);
void answer_send(struct exchange *ex, struct span piece); /* The piece lives until it is written. */
void answer_send_continue(struct exchange *ex);
bool answer_step(struct exchange *ex);

/* file_source.c */
void answer_with_file(struct exchange *ex, int status, int fd, struct byte_range range,
                      const struct http_file_check *check);
void file_source_free(struct file_source *file); /* NULL is allowed. */
