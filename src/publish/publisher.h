/* Sends webhooks, Redis stream entries and alerts; nothing else in the server sends anything out.
 * Call it on the event loop. No call blocks, and no callback runs from inside the call that caused
 * it. It makes one attempt, and leaves retries to the caller. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/arena.h"
#include "base/err.h"

enum adapter {
    ADAPTER_WEBHOOK, /* a POST, signed as Standard Webhooks */
    ADAPTER_REDIS,   /* an entry in a Redis stream */
    ADAPTER_ALERT,   /* ntfy, Gotify, Discord, a plain webhook or mail, by the URL */
    ADAPTER_COUNT,
};

struct message {
    const char *id;             /* the same on every attempt */
    const char *type;           /* an event's type, or an alert's name */
    const char *correlation_id; /* or NULL */
    const char *body;           /* an event's JSON envelope, or an alert's text */

    /* Alerts only. */
    const char *title;
    bool is_good_news;
};

enum delivery_outcome {
    DELIVERY_ACCEPTED,
    DELIVERY_REFUSED,     /* a live receiver said no to this message */
    DELIVERY_UNREACHABLE, /* the receiver is down, or refuses every message */
    DELIVERY_UNANSWERED,  /* it was sent, but then timed out or lost its connection */
    DELIVERY_GONE,        /* 410: the receiver wants nothing more */
    DELIVERY_CANCELLED,
};

struct delivery {
    /* Set by the caller; the strings live until `done`. */
    enum adapter adapter;
    const char *url;
    const char *secret; /* a webhook's */
    struct message message;
    void (*done)(struct delivery *);

    /* Set before `done`. */
    enum delivery_outcome outcome;
    /* Like "answered 500": printable, and never a secret, a URL or the answer's body. */
    char detail[160];
    int64_t retry_after_ms; /* how long the receiver has asked to be left alone, or 0 */

    void *transport; /* private to the publisher */
};

struct publisher;

/* It keeps the loop alive only while a delivery is under way. */
struct publisher *publisher_open(uv_loop_t *loop);

/* Any number may be under way, and none holds up another. Each ends within 20 s. */
void publisher_send(struct publisher *publisher, struct delivery *delivery);
void publisher_cancel(struct publisher *publisher, struct delivery *delivery);

/* Call it only after every delivery's `done`. The loop must run once more to free the publisher. */
void publisher_close(struct publisher *publisher);

/* Pure functions, for any thread. */

/* ERR_INVALID names the forms that the adapter takes, and does not repeat the URL. */
MUST_USE bool publisher_check_url(enum adapter adapter, const char *url, struct err *e);

/* Returns the URL in a form that is safe to show: only its scheme, host, port and path, without a
 * password, a query or a token. */
char *publisher_redact_url(struct arena *a, const char *url);

char *webhook_secret_new(struct arena *a); /* "whsec_..." */
