#include "api/photos/downloads.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/original_reply.h"
#include "api/photos/previews.h"
#include "api/photos/views.h"
#include "app/photos/download_source.h"
#include "http/fields.h"
#include "model/edits/rotation.h"

static bool explain_missing_thumbnail(struct err *e) {
    if (e->code == ERR_NOT_FOUND)
        err_set(e, ERR_NOT_FOUND,
                "The stored file is missing or damaged. The reconciler will rebuild it.");
    return false;
}

static void apply_redaction(const void *redaction, int64_t offset, void *block, size_t size) {
    redaction_apply(*(const struct redaction *)redaction, offset, block, size);
}

static bool reply_original(struct request *r, const struct version *v, struct err *e) {
    struct download_source *source = ARENA_NEW(r->arena, struct download_source);
    bool wants_attachment = false;
    if (!download_source_choose(r->db, &r->caller.viewer, v, source, e) ||
        !query_switch(r, "download", &wants_attachment, e))
        return false;
    if (source->kind == DOWNLOAD_REDACTED)
        http_filter_file(r->http, apply_redaction, &source->redaction);

    bool is_safe = source->is_safe_to_show;
    reply_header(r, "Content-Disposition",
                 http_disposition(r->arena, is_safe && !wants_attachment ? "inline" : "attachment",
                                  source->filename));
    reply_header(r, "Content-Security-Policy",
                 "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox");
    reply_header(r, "Cache-Control", "private, no-cache");

    const char *type = is_safe ? source->content_type : "application/octet-stream";
    struct http_entity entity = {.etag = download_source_etag(r->arena, v, source),
                                 .size = source->size_bytes};
    if (source->kind != DOWNLOAD_THUMBNAIL)
        return original_reply(r, v, type, entity.etag, entity.size, e);
    if (!blob_open(r->library->blobs, source->blob, &entity.fd, e))
        return explain_missing_thumbnail(e);
    return reply_entity(r, type, entity);
}

bool handle_download_original(struct request *r, struct err *e) {
    struct version v;
    int64_t number = CURRENT_VERSION;
    return query_count(r, "version", &number, e) &&
           download_find_version(r->db, &r->caller.viewer, r->params[0], number, &v, e) &&
           reply_original(r, &v, e);
}

/* A browser may keep the answer for good only if the URL will change when the picture does. */
const char *cache_control_for(struct request *r, const char *current_tag) {
    bool is_current_url = text_equal(query_text(r, "v"), current_tag);
    return is_current_url ? "private, max-age=31536000, immutable" : "private, no-cache";
}

bool reply_thumbnail(struct request *r, const struct stored_thumbnail *thumbnail,
                     enum variant variant, const char *cache_control, struct err *e) {
    if (version_rotation(&thumbnail->version))
        return reply_turned_thumbnail(r, thumbnail, variant, cache_control, e);
    struct blob blob = thumbnail->blob;
    void *bytes = arena_new(r->arena, (size_t)blob.size_bytes);
    if (!blob_read(r->library->blobs, blob, bytes, e)) return explain_missing_thumbnail(e);
    reply_header(r, "Cache-Control", cache_control);
    return reply_entity(r, "image/webp",
                        (struct http_entity){blob.sha256, blob.size_bytes, bytes, .fd = -1});
}

bool handle_download_thumbnail(struct request *r, struct err *e) {
    static const char *const files[VARIANT_COUNT] = {"s.webp", "m.webp", "l.webp"};
    int position = text_index(r->params[1], files, COUNT(files));
    if (position < 0)
        return fail(e, ERR_NOT_FOUND, "The thumbnails are s.webp, m.webp and l.webp.");
    enum variant variant = (enum variant)position;

    struct stored_thumbnail thumbnail;
    if (!download_find_thumbnail(r->db, &r->caller.viewer, r->params[0], variant, &thumbnail, e))
        return false;
    const char *tag = thumbnail_tag(r->arena, &thumbnail.version, variant);
    return reply_thumbnail(r, &thumbnail, variant, cache_control_for(r, tag), e);
}
