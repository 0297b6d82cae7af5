/* A request, as the steps of its route see it. A step parses, makes one call and replies; only the
 * dispatcher changes threads. */
#pragma once

#include <stdatomic.h>
#include <sys/queue.h>

#include "api/core/api.h"
#include "base/limiter.h"
#include "model/account.h"
#include "store/ingest/idempotency.h"

struct request;
typedef bool step_fn(struct request *, struct err *);

/* Beside the permissions of model/account.h. */
#define ANYONE (1U << 31)

enum body { BODY_NONE, BODY_JSON, BODY_TEXT, BODY_FILE };

/* The steps run in this order. A route leaves out those it does not need, and a step that replies
 * or fails is the last. */
struct route {
    const char *method;
    const char *path; /* ":name" matches one segment, and a closing "*" all the rest */
    unsigned access;  /* the permission that it takes, or ANYONE */

    step_fn *begin; /* on the loop, before the caller is known; must not block */
    step_fn *admit; /* on a reader, before any body is taken; BODY_FILE must make r->intake */
    enum body body;
    step_fn *read;                  /* on a reader */
    step_fn *work;                  /* on a pool; may block */
    void (*call)(struct request *); /* on the loop; starts what ends in request_resume */
    step_fn *write; /* on the writer; rechecks what it relies on; never blocks on files */

    /* The names that it takes, with spaces between them. Any other is refused. */
    const char *query;
    const char *fields; /* of the JSON body */
    /* For addresses that browsers, chat programs, monitors and WebDAV clients add to. */
    bool ignores_unknown_input;

    bool creates;     /* it honours Idempotency-Key */
    step_fn *refresh; /* on a reader: brings a kept answer up to date; may be NULL */

    bool takes_uploads;    /* it is refused while uploads are paused */
    bool is_free;          /* it does not count against the rate limit */
    bool is_cached;        /* see reply_cache.h; for a free GET whose `read` looks at no header */
    bool hashes_passwords; /* `work` runs on the password pool */
    bool is_quiet;         /* logged at debug level only */
};
extern const struct route routes[]; /* Ends with a NULL method. */

struct api {
    struct library *library;
    const struct runner *runner;
    struct pool *passwords;
    struct limiter *logins;
    struct limiter *requests;
    struct limiter *rows; /* see app/accounts/row_allowance.h */
    int64_t uploads_in_flight;
    LIST_HEAD(, upload_stream) limited_intakes; /* those that count against a link or a quota */

    struct arena arena;
    const char *asset_version; /* of the page */
    const char *setup_secret;
    atomic_bool is_set_up;

    struct reply_cache *replies;
    TAILQ_HEAD(waiters, dispatch) waiters; /* whoever has waited longest is first */
    uv_timer_t *next_round;
    LIST_HEAD(, dispatch) streams;
    int64_t commits;
    bool is_stopping;
};

enum credential { BY_NOTHING, BY_TOKEN, BY_SESSION, BY_SOCKET, BY_LINK };

struct caller {
    enum credential credential;
    struct user user; /* key 0 for the command line, and for strangers; by a link, its owner */
    unsigned permissions;
    const char *secret_hash; /* of the token, the session or the guest */
    struct viewer viewer;
};

/* The other end, as far as trusted proxies tell. */
struct client {
    const char *address;
    const char *host;
    const char *base_url; /* for links */
    bool is_secure;
};

struct reply {
    int status; /* 0 until a step replies */
    json_t *json;
    struct buffer body; /* text in place of JSON; and the JSON, once it is sent */
    bool is_stream;     /* the read step runs again for each piece, and adds it to r->stream */
    struct download *download; /* if the stream is one */
    struct http_entity entity; /* if it has an etag; the request closes its descriptor */
    struct http_field headers[12];
    size_t header_count;
    const char *secret_field; /* of the data; it is not kept under an Idempotency-Key */
};

/* A name that an admit step needs to itself until the answer. Admit runs again once it has it. */
struct lock_request {
    const char *name;
    enum lock_mode lock_mode;
};

struct request {
    struct api *api;
    struct library *library;
    const struct settings *settings;
    struct http_exchange *http;
    struct arena *arena;

    const struct route *route;
    const char *link_token; /* of a path under /s/, else NULL */
    const char *params[2];  /* the others, decoded, in the order of the path */
    struct client client;
    struct caller caller;
    struct cause cause;

    struct db *db;      /* during admit, read and write */
    json_t *body;       /* an object, for BODY_JSON */
    struct buffer text; /* the body as it came, for BODY_JSON and BODY_TEXT */
    struct upload_stream *upload_stream;
    struct lock_request lock_request;
    struct kept_answer kept;
    bool is_repeat; /* of a request that has had its effect: admit should refuse nothing for room */
    bool is_warm;   /* what its read step needs is in memory, so the loop runs it */
    const struct health *health;
    int64_t uploads_in_flight; /* just before the step's snapshot, which so has every later job */
    void *state;               /* for the route's steps to share */

    struct reply reply;
    struct buffer stream;
    int64_t retry_after_ms; /* goes out with a problem */

    /* A read step that finds nothing new sets is_waiting in place of a reply, if request_may_wait.
     * It runs again after each commit, and a last time when wait_ms have passed; what it
     * allocated in between is released. A write step that sets it, with no wait_ms, is committed
     * and runs again at once, so that long work leaves the writer to others in between. */
    int64_t wait_ms;
    bool is_last_try;
    bool is_waiting;
};

static inline struct request *request_of(const struct http_exchange *x) {
    return x->user;
}

static inline bool request_may_wait(const struct request *r) {
    return r->wait_ms > 0 && !r->is_last_try;
}

void request_resume(struct request *r, const struct err *e); /* Its code may be ERR_NONE. */

#define REQUEST_STATE(r, type) ((type *)((r)->state = ARENA_NEW((r)->arena, type)))
