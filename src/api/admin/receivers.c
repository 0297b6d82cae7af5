/* The admin routes that manage webhooks, and send a test to a webhook or to alert_url. */
#include <stdlib.h>
#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/pipeline/webhooks.h"
#include "base/clock.h"
#include "base/id.h"
#include "publish/url.h"

static json_t *webhook_json(struct request *r, const struct webhook *w) {
    /* clang-format off */
    return json_pack("{ss ss ss so ss so}",
        "id", w->id,
        "name", w->name,
        "url", text_repair(r->arena, webhook_shown_url(r->arena, w->url), SIZE_MAX),
        "events", w->events ? json_loads(w->events, 0, NULL) : json_null(),
        "lane", arena_printf(r->arena, WEBHOOK_PREFIX "%s", w->id),
        "createdAt", time_json(w->created_ms));
    /* clang-format on */
}

bool handle_webhook_list(struct request *r, struct err *e) {
    struct webhook_list list;
    if (!webhooks_list(r->db, &list, e)) return false;
    json_t *items = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(items, webhook_json(r, &list.items[i]));
    return reply_list(r, items, NULL);
}

static bool parse_events(struct request *r, const char **events, struct err *e) {
    json_t *names = json_object_get(r->body, "events");
    if (!names || json_is_null(names)) return true;
    if (json_array_size(names) == 0) {
        return fail(e, ERR_INVALID,
                    "\"events\" must be an array of event types, or be left out for all.");
    }
    unsigned types = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        int type = 0;
        const char *name = json_string_value(json_array_get(names, i));
        if (!choose(r, "event type", name, event_type_names, EVENT_FIRST_INTERNAL, &type, e))
            return false;
        types |= 1U << type;
    }
    const char *list = "";
    for (enum event_type type = 0; type < EVENT_FIRST_INTERNAL; type++) {
        if (types >> type & 1)
            list = arena_printf(r->arena, "%s,\"%s\"", list, event_type_names[type]);
    }
    *events = arena_printf(r->arena, "[%s]", list + 1);
    return true;
}

bool handle_webhook_create(struct request *r, struct err *e) {
    struct webhook webhook = {0};
    if (!body_needs_text(r, "url", &webhook.url, e) ||
        !clean_line(r, "URL", URL_MAX_BYTES, &webhook.url, e) ||
        !parse_events(r, &webhook.events, e) || !webhook_add(r->db, &webhook, e)) {
        return false;
    }
    reply_data(r, 201, webhook_json(r, &webhook));
    reply_extend(r, json_pack("{ss}", "secret", webhook.secret));
    r->reply.secret_field = "secret";
    return true;
}

bool handle_webhook_delete(struct request *r, struct err *e) {
    return webhook_remove(r->db, r->params[0], e) && reply_empty(r, 204);
}

/* A test delivery bypasses the queue, so that the request's answer can say how it went. */
struct test_delivery {
    struct request *request;
    struct delivery delivery;
};

static struct delivery *plan_test_delivery(struct request *r, enum adapter adapter, const char *url,
                                           const char *type) {
    struct test_delivery *test_delivery = REQUEST_STATE(r, struct test_delivery);
    test_delivery->request = r;
    test_delivery->delivery = (struct delivery){
        .adapter = adapter,
        .url = url,
        .message = {.id = id_new(r->arena),
                    .type = type,
                    .correlation_id = r->cause.correlation_id},
    };
    return &test_delivery->delivery;
}

bool handle_webhook_test(struct request *r, struct err *e) {
    struct webhook webhook;
    if (!webhooks_find(r->db, r->params[0], &webhook, e)) return false;
    struct delivery *delivery = plan_test_delivery(r, ADAPTER_WEBHOOK, webhook.url, "WebhookTest");
    const struct message *message = &delivery->message;
    /* clang-format off */
    json_t *envelope = json_pack("{ss ss si ss ss ss ss sn s{ss}}",
        "eventId", message->id,
        "eventType", message->type,
        "schemaVersion", 1,
        "occurredAt", clock_rfc3339(db_now_ms(r->db)).text,
        "producer", "sleetgarden",
        "correlationId", message->correlation_id,
        "causationId", message->correlation_id,
        "ownerId",
        "payload", "webhookId", webhook.id);
    /* clang-format on */
    char *body = json_dumps(envelope, JSON_COMPACT);
    delivery->message.body = arena_text(r->arena, body);
    delivery->secret = webhook.secret;
    free(body);
    json_decref(envelope);
    return true;
}

bool handle_alert_test(struct request *r, struct err *e) {
    if (!r->settings->alert_url) {
        return fail(e, ERR_CONFLICT, "No alert_url is set for the server, so alerts go nowhere.");
    }
    struct message *message =
        &plan_test_delivery(r, ADAPTER_ALERT, r->settings->alert_url, "test")->message;
    message->title = "Sleetgarden: a test";
    message->body = "This is a test. Alerts reach you here.";
    return true;
}

static void on_test_delivered(struct delivery *delivery) {
    struct request *r = CONTAINER_OF(delivery, struct test_delivery, delivery)->request;
    struct err e = {0};
    if (delivery->outcome == DELIVERY_ACCEPTED) {
        reply_data(r, 200, json_pack("{sb ss}", "delivered", true, "id", delivery->message.id));
    } else {
        err_set(&e, ERR_RECEIVER, "The test was not delivered: %s.", delivery->detail);
    }
    request_resume(r, &e);
}

void handle_test_delivery_send(struct request *r) {
    struct test_delivery *test_delivery = r->state;
    test_delivery->delivery.done = on_test_delivered;
    publisher_send(r->library->publisher, &test_delivery->delivery);
}
