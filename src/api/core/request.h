/* A row of the route table, and a request as the steps of its route see it. A step parses its
 * input, makes one call and notes a reply. Only the dispatcher (dispatch.c) moves a request from
 * one thread to another. */
#pragma once

#include <stdatomic.h>
#include <sys/queue.h>

#include "api/core/api.h"
#include "base/limiter.h"
#include "model/account.h"
#include "store/ingest/idempotency.h"

struct request;
typedef bool step_fn(struct request *, struct err *);

/* The `access` of a route that needs none of the permissions of model/account.h. */
#define ANYONE (1U << 31)

#define ROUTE_PARAMS_MAX 8

enum body { BODY_NONE, BODY_JSON, BODY_TEXT, BODY_FILE };
enum served_bytes { SERVES_OTHER, SERVES_THUMBNAILS, SERVES_ORIGINALS };

/* The steps run in this order. A route leaves out those it does not need, and a step that replies
 * or fails is the last. */
struct route {
    const char *method;
    const char *path; /* ":name" matches one segment, and a closing "*" all the rest */
    unsigned access;  /* the permission that the caller needs, or ANYONE */

    step_fn *begin; /* on the loop, before the caller is known; must not block */
    step_fn *admit; /* on a reader, before the body; with BODY_FILE, calls upload_stream_plan */
    enum body body;
    step_fn *read;                  /* on a reader */
    step_fn *work;                  /* on a pool; may block */
    void (*call)(struct request *); /* on the loop; async work that ends in request_resume */
    step_fn *write; /* on the writer; rechecks what it relies on; never blocks on files */

    /* The names of the query parameters and of the JSON body's fields, with spaces between them. A
     * request with any other is refused. */
    const char *query;
    const char *fields;
    /* Set for addresses to which browsers, chat programs, monitors or WebDAV clients add parameters
     * of their own. */
    bool ignores_unknown_input;

    bool creates;     /* it honours Idempotency-Key */
    step_fn *refresh; /* on a reader: updates a replayed answer; may be NULL */

    bool has_link_token; /* the first path parameter is a link's token: see r->link_token */
    bool has_user_name;  /* the first path parameter must be the caller's name: see r->user_name */
    bool takes_basic_auth;       /* an API token may come as the password of Basic authentication */
    bool is_signed;              /* its URL is its credential, so a site of cors.h may call it */
    bool takes_account_in_query; /* ?account= may stand in for ACCOUNT_HEADER (auth.h) */
    bool allows_method_override; /* a POST may name this method in X-HTTP-Method-Override */

    bool takes_uploads;    /* it is refused while uploads are paused */
    bool is_free;          /* it does not count against the rate limit */
    bool is_cached;        /* see reply_cache.h; only for a free GET whose `read` uses no header */
    bool hashes_passwords; /* `work` runs on the password pool */
    bool is_quiet;         /* it is logged at debug level only */
    enum served_bytes serves; /* its label in the metric served_bytes_total */
};
extern const struct route routes[]; /* Ends with a NULL method. */

/* Whether the route's permission is one that only an admin or the command line has. */
static inline bool route_is_for_admins(const struct route *route) {
    return route->access & (MAY_ADMINISTER | MAY_MANAGE_ALL_TOKENS | MAY_HANDLE_FILES);
}

/* What all requests share. */
struct api {
    struct library *library;
    const struct runner *runner;
    struct pool *passwords;
    struct pool *provider_calls; /* NULL without oidc_issuer */
    struct limiter *logins;
    struct limiter *requests;
    struct limiter *rows; /* see app/accounts/row_allowance.h */
    int64_t uploads_in_flight;
    LIST_HEAD(, upload_stream) limited_uploads; /* those that count against a link or a quota */

    struct arena arena;
    const char *asset_version; /* of the page */
    const char *setup_secret;
    const char
        *own_url; /* for links that a command asks for, which comes with no Host of its own */
    atomic_bool is_set_up;

    struct reply_cache *replies;
    TAILQ_HEAD(waiters, dispatch) waiters; /* whoever has waited longest is first */
    uv_timer_t *wake_timer;
    LIST_HEAD(, dispatch) streams;
    int64_t commits;
    bool is_stopping;
};

enum credential { BY_NOTHING, BY_TOKEN, BY_SESSION, BY_SOCKET, BY_LINK };

struct caller {
    enum credential credential;
    struct user user; /* key 0 for the command line or no account; through a link, its owner */
    unsigned permissions;
    const char *secret_hash; /* of the token, the session or the guest */
    struct viewer viewer;
};

/* The client's address and what it calls this server, as reported by trusted proxies if any. */
struct client {
    const char *address;
    const char *host;
    const char *base_url; /* for building absolute URLs */
    bool is_secure;
    const char *listed_origin; /* set if the request comes from a page of `cors_origins` */
};

struct reply {
    int status; /* 0 until a step replies */
    json_t *json;
    struct buffer body; /* a text reply, or `json` once it has been serialised */
    bool is_stream;     /* the read step runs again for each piece, and adds it to r->stream */
    struct download *download; /* if the stream is one */
    struct http_entity entity; /* if it has an etag; the request closes its descriptor */
    struct http_field headers[12];
    size_t header_count;
    const char *secret_field; /* a field of "data" that is not stored under an Idempotency-Key */
};

/* An admit step sets this to hold a keyed lock (app/ingest/keyed_lock.h) until the request is
 * answered. The step runs a second time once the lock is granted. */
struct lock_request {
    const char *name;
    enum lock_mode mode;
};

struct request {
    struct api *api;
    struct library *library;
    const struct settings *settings;
    struct http_exchange *http;
    struct arena *arena;

    const struct route *route;
    const char *link_token;               /* NULL unless the route has_link_token */
    const char *user_name;                /* NULL unless the route has_user_name */
    const char *params[ROUTE_PARAMS_MAX]; /* the other path parameters, decoded and in order */
    struct client client;
    struct caller caller;
    struct cause cause;

    struct db *db;      /* during admit, read and write */
    json_t *body;       /* an object, for BODY_JSON */
    struct buffer text; /* the body as it came, for BODY_JSON and BODY_TEXT */
    struct upload_stream *upload_stream;
    struct lock_request lock_request;
    struct kept_answer kept; /* see idempotency.h */
    const struct health *health;
    void *state; /* for the route's steps to share; see REQUEST_STATE */

    /* The request repeats the Idempotency-Key of one that succeeded. It will store nothing, so its
     * admit step must not refuse it for lack of quota or space. */
    bool is_repeat;

    /* Counted just before the step's snapshot. An upload that is not counted here has either not
     * begun, or has its job in the snapshot. */
    int64_t uploads_in_flight;

    struct reply reply;
    struct buffer stream;
    int64_t retry_after_ms; /* for the Retry-After header of a 429 or 503 */

    /* Long polling: if request_may_wait, a read step that finds nothing new may set is_waiting
     * instead of replying. It then runs again after each commit, and a last time when wait_ms have
     * passed. What each earlier run allocated is released.
     *
     * A write step may set is_waiting too, with no wait_ms. It is then committed and queued again,
     * so that other requests get the writer between the pieces of a long job. */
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

/* Ends a `call` step. The code of `e` is ERR_NONE if it worked. */
void request_resume(struct request *r, const struct err *e);

bool request_is_aborted(struct request *r); /* On the loop: whether its client has gone. */

/* Allocates a zeroed r->state of that type, and returns it. */
#define REQUEST_STATE(r, type) ((type *)((r)->state = ARENA_NEW((r)->arena, type)))
