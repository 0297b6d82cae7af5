#include "publish/publisher.h"

#include <stdlib.h>

#include "base/clock.h"
#include "publish/mail.h"
#include "publish/redis_stream.h"
#include "publish/redis_url.h"
#include "publish/webhook.h"

struct publisher {
    uv_loop_t *loop;
    struct multi *multi; /* NULL until libcurl is first needed */
    struct redis_streams streams;
};

struct publisher *publisher_open(uv_loop_t *loop) {
    struct publisher *publisher = HEAP_NEW(struct publisher);
    publisher->loop = loop;
    return publisher;
}

/* Starts libcurl on first use. It counts its initialisations, so other modules may make their
 * own. */
static void start_curl(struct publisher *publisher) {
    if (publisher->multi) return;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) die("cannot start libcurl");
    publisher->multi = post_open_multi(publisher->loop);
}

static bool send_webhook(struct publisher *publisher, struct sending *sending, struct err *e) {
    struct post post;
    if (!webhook_compose(&sending->arena, sending->delivery, clock_wall_ms(), &post, e))
        return false;
    start_curl(publisher);
    post_send(publisher->multi, sending, &post);
    return true;
}

static bool send_alert(struct publisher *publisher, struct sending *sending, struct err *e) {
    struct arena *a = &sending->arena;
    struct alert_target target;
    if (!alert_parse_url(a, sending->delivery->url, &target, e)) return false;
    start_curl(publisher);
    if (target.service == ALERT_MAIL) {
        mail_send(sending, &target);
    } else {
        struct post post = alert_compose(a, &target, &sending->delivery->message, clock_wall_ms());
        post_send(publisher->multi, sending, &post);
    }
    return true;
}

static bool send_entry(struct publisher *publisher, struct sending *sending, struct err *e) {
    return redis_streams_send(&publisher->streams, sending, e);
}

void publisher_send(struct publisher *publisher, struct delivery *delivery) {
    static bool (*const senders[ADAPTER_COUNT])(struct publisher *, struct sending *,
                                                struct err *) = {
        [ADAPTER_WEBHOOK] = send_webhook,
        [ADAPTER_REDIS] = send_entry,
        [ADAPTER_ALERT] = send_alert,
    };
    struct sending *sending = sending_begin(publisher->loop, delivery);
    struct err e;
    if (!senders[delivery->adapter](publisher, sending, &e))
        sending_end(sending, DELIVERY_UNREACHABLE, "%s", e.text);
}

void publisher_cancel(UNUSED struct publisher *publisher, struct delivery *delivery) {
    if (delivery->transport) sending_cancel(delivery->transport);
}

void publisher_close(struct publisher *publisher) {
    redis_streams_close(&publisher->streams);
    if (publisher->multi) {
        multi_close(publisher->multi);
        curl_global_cleanup();
    }
    free(publisher);
}

static bool check_webhook_url(struct arena *a, const char *text, struct err *e) {
    struct url url;
    if (!webhook_parse_url(a, text, &url, e)) return false;
    return !alert_is_for_discord(a, &url) ||
           fail(e, ERR_INVALID,
                "Discord takes messages, and would refuse every event. To get alerts there, set "
                "this URL as alert_url.");
}

bool publisher_check_url(enum adapter adapter, const char *url, struct err *e) {
    struct arena a = {0};
    bool ok = adapter == ADAPTER_WEBHOOK ? check_webhook_url(&a, url, e)
              : adapter == ADAPTER_REDIS ? redis_parse_url(&a, url, &(struct redis_target){0}, e)
                                         : alert_parse_url(&a, url, &(struct alert_target){0}, e);
    arena_release(&a);
    return ok;
}

char *publisher_redact_url(struct arena *a, const char *url) {
    struct url parts;
    if (!url_parse(a, url, &parts)) return arena_text(a, "(not a URL)");
    const char *path =
        alert_path_ends_in_token(&parts) ? url_path_end(a, &parts).parent : parts.path;
    return arena_printf(a, "%s://%s%s", parts.scheme, parts.authority,
                        path[0] && path[1] ? path : "");
}
