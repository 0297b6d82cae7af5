/* The one port through which anything leaves the machine. Every call is made on the loop, none
 * blocks, and no callback runs from inside the call that caused it. It never retries. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/arena.h"
#include "base/err.h"

enum adapter {
    ADAPTER_WEBHOOK, /* a POST, signed as Standard Webhooks */
    ADAPTER_REDIS,   /* an entry in a Redis stream */
    ADAPTER_ALERT,   /* ntfy, Gotify, a plain webhook or mail, by the URL */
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
    DELIVERY_UNREACHABLE, /* the receiver is down or turns all away: no message's fault */
    DELIVERY_UNANSWERED,  /* it was sent, but no verdict came: a timeout or a broken connection */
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

    void *transport; /* the publisher's */
};

struct publisher;

/* It keeps the loop alive only while a delivery is under way. */
struct publisher *publisher_open(uv_loop_t *loop);

/* Any number may be under way, and none holds up another. Each ends within 15 s. */
void publisher_send(struct publisher *publisher, struct delivery *delivery);
void publisher_cancel(struct publisher *publisher, struct delivery *delivery);

/* Only once every `done` was called. The loop must run once more to free it. */
void publisher_close(struct publisher *publisher);

/* Pure functions, for any thread. */

/* ERR_INVALID names the forms that the adapter takes, and does not repeat the URL. */
MUST_USE bool publisher_check_url(enum adapter adapter, const char *url, struct err *e);

/* Scheme, host, port and path alone: no password, and no query that may hold a token. */
char *publisher_redact_url(struct arena *a, const char *url);

char *webhook_secret_new(struct arena *a); /* "whsec_..." */
