/* Originals and thumbnails. */
#include "api/photos/downloads.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/original_reply.h"
#include "api/photos/views.h"
#include "app/photos/download_source.h"
#include "http/fields.h"
#include "store/photos/photos.h"
#include "store/photos/renditions.h"
#include "store/photos/versions.h"

/* Only a picture or video that the renderer has decoded, of a kind that cannot hold a script. */
static bool is_safe_to_show(const struct version *v) {
    static const char *const types[] = {"image/jpeg", "image/png",      "image/webp",
                                        "image/gif",  "image/bmp",      "image/avif",
                                        "video/mp4",  "video/quicktime"};
    return v->picture.upright.width > 0 &&
           text_index(v->picture.content_type, types, COUNT(types)) >= 0;
}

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
    struct download_source *download_source = ARENA_NEW(r->arena, struct download_source);
    bool saves = false;
    if (!download_source_choose(r->db, &r->caller.viewer, v, download_source, e) ||
        !query_switch(r, "download", &saves, e))
        return false;
    if (download_source->kind == DOWNLOAD_REDACTED)
        http_filter_file(r->http, apply_redaction, &download_source->redaction);

    bool is_safe = download_source->kind == DOWNLOAD_THUMBNAIL || is_safe_to_show(v);
    reply_header(r, "Content-Disposition",
                 http_disposition(r->arena, is_safe && !saves ? "inline" : "attachment",
                                  download_source->filename));
    reply_header(r, "Content-Security-Policy",
                 "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox");
    reply_header(r, "Cache-Control", "private, no-cache");

    const char *type = is_safe ? download_source->content_type : "application/octet-stream";
    struct http_entity entity = {.etag = download_source_etag(r->arena, v, download_source),
                                 .size = download_source->size_bytes};
    if (download_source->kind != DOWNLOAD_THUMBNAIL)
        return original_reply(r, v, type, entity.etag, entity.size, e);
    if (!blob_open(r->library->blobs, download_source->blob, &entity.fd, e))
        return explain_missing_thumbnail(e);
    return reply_entity(r, type, entity);
}

bool handle_download_original(struct request *r, struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    int64_t number = -1;
    const struct viewer *viewer = &r->caller.viewer;
    return query_count(r, "version", &number, e) &&
           access_find(r->db, viewer, r->params[0], &view, e) &&
           (number < 0 || ((access_is_owner(viewer, v) || photos_fail_missing(e)) &&
                           versions_find_numbered(r->db, v->photo.key, number, v, e))) &&
           reply_original(r, v, e);
}

bool reply_thumbnail(struct request *r, const struct version *v, enum variant variant,
                     const char *cache_control, struct err *e) {
    struct blob blob;
    if (!renditions_find(r->db, v, variant, &blob, e)) return false;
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

    struct photo_view view;
    const struct version *v = &view.current;
    if (!access_find(r->db, &r->caller.viewer, r->params[0], &view, e)) return false;
    if (!thumbnails_are_served(v)) {
        return fail(e, ERR_NOT_FOUND, "This photo is %s, and has no thumbnails.",
                    status_names[v->status]);
    }
    bool is_current_url = text_equal(query_text(r, "v"), thumbnail_tag(r->arena, v, variant));
    return reply_thumbnail(
        r, v, variant,
        is_current_url ? "private, max-age=31536000, immutable" : "private, no-cache", e);
}
