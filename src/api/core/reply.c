#include "api/core/reply.h"

#include <unistd.h>

#include "api/core/cors.h"
#include "api/core/problem.h"
#include "api/photos/original_reply.h"

static const struct http_field default_headers[] = {
    {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
};

bool reply_empty(struct request *r, int status) {
    r->reply.status = status;
    return true;
}

bool reply_json(struct request *r, int status, json_t *json) {
    if (!json) die("an answer for %s is not valid JSON", r->route->path);
    json_decref(r->reply.json);
    r->reply.json = json;
    reply_header(r, "Content-Type", "application/json");
    return reply_empty(r, status);
}

bool reply_data(struct request *r, int status, json_t *data) {
    return reply_json(r, status, json_pack("{so?}", "data", data));
}

bool reply_list(struct request *r, json_t *items, const char *next) {
    return reply_json(r, 200, json_pack("{so ss?}", "data", items, "next", next));
}

bool reply_page(struct request *r, const struct page *page) {
    const char *next = page->next ? arena_printf(r->arena, "%lld", (long long)page->next) : NULL;
    return reply_list(r, page->items, next);
}

bool reply_text(struct request *r, const char *content_type, const char *text) {
    if (text) buffer_add_text(&r->reply.body, text);
    reply_header(r, "Content-Type", content_type);
    return reply_empty(r, 200);
}

bool reply_stream(struct request *r, const char *content_type) {
    r->reply.is_stream = true;
    return reply_text(r, content_type, NULL);
}

bool reply_download(struct request *r, const char *content_type, struct download *download) {
    r->reply.download = download;
    return reply_stream(r, content_type);
}

bool reply_entity(struct request *r, const char *content_type, struct http_entity entity) {
    r->reply.entity = entity;
    reply_header(r, "Content-Type", content_type);
    return reply_empty(r, 200);
}

void reply_header(struct request *r, const char *name, const char *value) {
    struct reply *reply = &r->reply;
    size_t at = 0;
    while (at < reply->header_count && !text_equal(reply->headers[at].name, name)) at++;
    if (at == COUNT(reply->headers)) die("too many headers");
    reply->headers[at] =
        (struct http_field){arena_text(r->arena, name), arena_text(r->arena, value)};
    reply->header_count = LARGER(reply->header_count, at + 1);
}

void reply_extend(struct request *r, json_t *fields) {
    json_object_update_new(json_object_get(r->reply.json, "data"), fields);
}

void reply_release(struct reply *reply) {
    if (reply->download) reply->download->release(reply->download);
    buffer_release(&reply->body);
    json_decref(reply->json);
    if (reply->entity.etag && !reply->entity.bytes) close(reply->entity.fd);
    *reply = (struct reply){0};
}

static bool has_header(const struct reply *reply, const char *name) {
    for (size_t i = 0; i < reply->header_count; i++) {
        if (text_equal(reply->headers[i].name, name)) return true;
    }
    return false;
}

static const char *content_policy(struct request *r) {
    const char *cdn_url = r->settings->cdn_url;
    const char *tiles = r->settings->map_tiles.origin;
    return arena_printf(
        r->arena,
        "default-src 'none'; script-src 'self'; style-src 'self'; "
        "img-src 'self' blob: data:%s%s%s%s; "
        "media-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "manifest-src 'self'; frame-ancestors 'none'",
        cdn_url ? " " : "", cdn_url ? cdn_url : "", tiles ? " " : "", tiles ? tiles : "");
}

static void add_headers(struct request *r) {
    for (size_t i = 0; i < r->reply.header_count; i++) {
        http_add_header(r->http, r->reply.headers[i].name, r->reply.headers[i].value);
    }
    for (size_t i = 0; i < COUNT(default_headers); i++) {
        const struct http_field *header = &default_headers[i];
        if (!has_header(&r->reply, header->name))
            http_add_header(r->http, header->name, header->value);
    }
    if (!has_header(&r->reply, "Content-Security-Policy"))
        http_add_header(r->http, "Content-Security-Policy", content_policy(r));
    cors_add_headers(r);
    http_add_header(r->http, "X-Correlation-Id", r->cause.correlation_id);
}

static int add_to_body(const char *bytes, size_t size, void *body) {
    buffer_add(body, bytes, size);
    return 0;
}

void reply_seal(struct reply *reply) {
    if (!reply->json) return;
    json_dump_callback(reply->json, add_to_body, &reply->body,
                       JSON_COMPACT | JSON_REAL_PRECISION(15));
    buffer_add_text(&reply->body, "\n");
    json_decref(reply->json);
    reply->json = NULL;
}

static void send_text(struct request *r) {
    struct reply *reply = &r->reply;
    reply_seal(reply);
    http_note_held(r->http, reply->body.size + r->text.size);
    add_headers(r);
    http_answer(r->http, reply->status, reply->body.bytes, reply->body.size);
}

void reply_send(struct request *r, const struct err *problem) {
    struct err bad_range;
    if (problem->code != ERR_NONE && original_reply_report_loss(r, problem)) return;
    if (problem->code == ERR_NONE && r->reply.entity.etag) {
        if (http_check_range(r->http, &r->reply.entity, &bad_range)) {
            add_headers(r);
            http_answer_entity(r->http, &r->reply.entity);
            return;
        }
        problem = &bad_range;
    }
    if (problem->code != ERR_NONE) {
        reply_release(&r->reply);
        problem_note(r, problem);
    }
    send_text(r);
}

void reply_open_stream(struct request *r, void (*on_ready)(struct http_exchange *)) {
    add_headers(r);
    if (r->reply.download) {
        http_answer_download(r->http, r->reply.status, on_ready);
    } else {
        http_answer_stream(r->http, r->reply.status, on_ready);
    }
}
