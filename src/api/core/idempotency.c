#include "api/core/idempotency.h"

#include <stdlib.h>
#include <string.h>

#include "api/core/reply.h"
#include "api/ingest/upload_stream.h"

#define KEY_MAX_BYTES 255
#define KEPT_FOR_MS DAY_MS

/* The draft standard quotes the key, with backslash escapes; many clients send it bare. */
static const char *unquote(struct arena *a, const char *text) {
    size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"') return text;
    char *key = arena_new(a, length);
    for (size_t from = 1, to = 0; from < length - 1; from++) {
        if (text[from] == '\\' && from < length - 2) from++;
        key[to++] = text[from];
    }
    return key;
}

static bool is_well_formed(const char *key) {
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~') length++;
    return !key[length] && length > 0 && length <= KEY_MAX_BYTES;
}

bool idempotency_admit(struct request *r, struct err *e) {
    const char *header = r->route->creates ? http_header(r->http, "Idempotency-Key") : NULL;
    if (!header) return true;
    r->kept =
        (struct kept_answer){.owner_key = r->caller.user.key, .name = unquote(r->arena, header)};
    if (!is_well_formed(r->kept.name)) {
        return fail(e, ERR_INVALID, "An Idempotency-Key is 1 to %d printable ASCII characters.",
                    KEY_MAX_BYTES);
    }
    if (r->caller.viewer.guest.key) { /* a client's key has no tab, so none can collide with this */
        r->kept.name =
            arena_printf(r->arena, "%lld\t%s", (long long)r->caller.viewer.guest.key, r->kept.name);
    }
    if (!allow_missing(idempotency_find(r->db, &r->kept, e), e)) return false;

    r->is_repeat = r->kept.fingerprint != NULL;
    if (!r->is_repeat) {
        const char *name =
            arena_printf(r->arena, "key %lld %s", (long long)r->kept.owner_key, r->kept.name);
        r->lock_request = (struct lock_request){name, LOCK_FAIL_IF_BUSY};
    }
    return true;
}

static const char *text_of(struct request *r, json_t *json, size_t flags) {
    char *text = json_dumps(json, JSON_COMPACT | flags);
    const char *copy = arena_text(r->arena, text);
    free(text);
    json_decref(json);
    return copy;
}

static json_t *text_or_null(struct request *r, const char *text) {
    return text ? json_string(text_repair(r->arena, text, SIZE_MAX)) : json_null();
}

/* A hash of the request's content. A different multipart boundary or order of JSON fields gives the
 * same hash. A password is left out, because a fast hash of it could be cracked. */
static const char *fingerprint(struct request *r) {
    json_t *body = r->body ? json_copy(r->body) : json_null();
    json_object_del(body, "password");
    const char *texts[] = {
        r->route->path,
        r->params[0],
        r->http->query,
        http_header(r->http, "Upload-Length"),
        http_header(r->http, "Upload-Metadata"),
        r->upload_stream ? r->upload_stream->filename : NULL,
        r->upload_stream ? r->upload_stream->body_sha256 : NULL,
    };
    json_t *payload = json_pack("[o]", body);
    for (size_t i = 0; i < COUNT(texts); i++)
        json_array_append_new(payload, text_or_null(r, texts[i]));
    for (size_t i = 1; i < COUNT(r->params) && r->params[i]; i++)
        json_array_append_new(payload, text_or_null(r, r->params[i]));

    const char *text = text_of(r, payload, JSON_SORT_KEYS);
    return arena_text(r->arena, sha256_of(text, strlen(text)).hex);
}

bool idempotency_record(struct request *r, struct err *e) {
    const struct reply *reply = &r->reply;
    if (!r->kept.name || reply->status / 100 != 2) return true;

    json_t *headers = json_object();
    for (size_t i = 0; i < reply->header_count; i++) {
        json_object_set_new(headers, reply->headers[i].name, json_string(reply->headers[i].value));
    }
    json_t *body = json_deep_copy(reply->json);
    if (reply->secret_field)
        json_object_set_new(json_object_get(body, "data"), reply->secret_field, json_null());

    r->kept.fingerprint = fingerprint(r);
    r->kept.answer = text_of(
        r, json_pack("{si so so?}", "status", reply->status, "headers", headers, "body", body), 0);
    return idempotency_keep(r->db, &r->kept, KEPT_FOR_MS, e);
}

bool idempotency_replay(struct request *r, struct err *e) {
    if (!text_equal(r->kept.fingerprint, fingerprint(r))) {
        return fail(e, ERR_KEY_REUSED,
                    "This Idempotency-Key was used for another request. Use a new key for each.");
    }
    json_t *answer = json_loads(r->kept.answer, 0, NULL);
    if (!answer) return fail(e, ERR_IO, "the kept answer is damaged");

    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(answer, "headers"), name, value) {
        reply_header(r, name, json_string_value(value));
    }
    reply_header(r, "Idempotent-Replayed", "true");
    json_t *body = json_object_get(answer, "body");
    r->reply.json = json_is_object(body) ? json_incref(body) : NULL;
    r->reply.status = (int)json_integer_value(json_object_get(answer, "status"));
    json_decref(answer);
    return !r->route->refresh || r->route->refresh(r, e);
}
