#include "api/core/page.h"

#include <string.h>

#include "api/core/reply.h"
#include "api/handlers.h"
#include "base/embedded.h"
#include "http/fields.h"

#define ASSETS "/assets/"
enum { ASSET_VERSION_DIGITS = 16 };

static const char *content_type_of(const char *name) {
    static const struct http_field types[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    for (size_t i = 0; i < COUNT(types); i++) {
        if (text_ends_with(name, types[i].name)) return types[i].value;
    }
    return NULL;
}

const char *page_asset_version(struct arena *a) {
    size_t hash = 0;
    for (const struct embedded *file = embedded_files; file->name; file++) {
        hash = hash * 31 + text_hash(file->name) + text_hash(file->sha256);
    }
    return arena_printf(a, "%0*zx", ASSET_VERSION_DIGITS, hash);
}

const char *page_markup(struct request *r, const char *name) {
    const char *rest = embedded_find(name)->bytes;
    struct buffer markup = {0};
    for (const char *at; (at = strstr(rest, ASSETS)); rest = at + strlen(ASSETS)) {
        buffer_printf(&markup, "%.*s" ASSETS "%s/", (int)(at - rest), rest, r->api->asset_version);
    }
    buffer_add_text(&markup, rest);
    const char *text = arena_copy(r->arena, markup.bytes, markup.size);
    buffer_release(&markup);
    return text;
}

bool handle_page_index(struct request *r, UNUSED struct err *e) {
    const char *markup = page_markup(r, "web/index.html");
    reply_header(r, "Cache-Control", "no-cache");
    return reply_entity(
        r, content_type_of(".html"),
        (struct http_entity){r->api->asset_version, (int64_t)strlen(markup), markup, .fd = -1});
}

/* A tab that was opened before an upgrade asks for assets under the old version. It gets the
 * current file, marked so that the browser does not cache it under that address. */
bool handle_page_asset(struct request *r, struct err *e) {
    const char *name = r->params[0];
    const char *folder = arena_copy(r->arena, name, strcspn(name, "/"));
    if (text_is_hex(folder, ASSET_VERSION_DIGITS) && name[ASSET_VERSION_DIGITS])
        name += ASSET_VERSION_DIGITS + 1;

    bool takes_gzip = http_accepts_coding(http_header(r->http, "Accept-Encoding"), "gzip");
    const char *type = content_type_of(name);
    const struct embedded *file =
        embedded_find(arena_printf(r->arena, "web/%s%s", name, takes_gzip ? ".gz" : ""));
    if (!file || !type) return fail(e, ERR_NOT_FOUND, "The page has no such file.");

    bool is_current = text_equal(folder, r->api->asset_version);
    if (takes_gzip) reply_header(r, "Content-Encoding", "gzip");
    reply_header(r, "Vary", "Accept-Encoding");
    reply_header(r, "Cache-Control", is_current ? "max-age=31536000, immutable" : "no-cache");
    return reply_entity(
        r, type, (struct http_entity){file->sha256, (int64_t)file->size, file->bytes, .fd = -1});
}

static bool reply_unversioned(struct request *r, const char *name, const char *content_type) {
    const struct embedded *file = embedded_find(name);
    reply_header(r, "Cache-Control", "no-cache");
    return reply_entity(
        r, content_type,
        (struct http_entity){file->sha256, (int64_t)file->size, file->bytes, .fd = -1});
}

bool handle_page_openapi(struct request *r, UNUSED struct err *e) {
    return reply_unversioned(r, "data/openapi.json", "application/json");
}

/* A browser finds the updates of an installed page under these two addresses, so they never change.
 */
bool handle_page_manifest(struct request *r, UNUSED struct err *e) {
    return reply_unversioned(r, "web/manifest.webmanifest", "application/manifest+json");
}

bool handle_page_service_worker(struct request *r, UNUSED struct err *e) {
    return reply_unversioned(r, "web/service-worker.js", content_type_of(".js"));
}
