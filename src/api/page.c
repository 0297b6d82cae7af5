/* The browser page and the description of the API, from inside the executable. */
#include "api/handlers.h"
#include "api/reply.h"
#include "base/embedded.h"
#include "http/fields.h"

static const char *content_type_of(const char *name) {
    static const struct http_field types[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    for (size_t i = 0; i < COUNT(types); i++) {
        if (text_ends_with(name, types[i].name)) return types[i].value;
    }
    return NULL;
}

static bool serve(struct request *r, const char *name, struct err *e) {
    bool takes_gzip = http_accepts_coding(http_header(r->http, "Accept-Encoding"), "gzip");
    const char *type = content_type_of(name);
    const struct embedded *file =
        embedded_find(arena_printf(r->arena, "web/%s%s", name, takes_gzip ? ".gz" : ""));
    if (!file || !type) return fail(e, ERR_NOT_FOUND, "The page has no such file.");

    if (takes_gzip) reply_header(r, "Content-Encoding", "gzip");
    reply_header(r, "Vary", "Accept-Encoding");
    reply_header(r, "Cache-Control", "no-cache");
    return reply_entity(r, type,
                        (struct http_entity){file->sha256, (int64_t)file->size, file->bytes, -1});
}

bool page_index(struct request *r, struct err *e) {
    return serve(r, "index.html", e);
}

bool page_asset(struct request *r, struct err *e) {
    return serve(r, r->params[0], e);
}

bool page_openapi(struct request *r, UNUSED struct err *e) {
    const struct embedded *file = embedded_find("data/openapi.json");
    reply_header(r, "Cache-Control", "no-cache");
    return reply_entity(r, "application/json",
                        (struct http_entity){file->sha256, (int64_t)file->size, file->bytes, -1});
}
