/* The routes that play a photo's clip, and that ask for its playback copy. */
#include "api/photos/playback.h"

#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/original_reply.h"
#include "api/photos/views.h"
#include "app/photos/playback.h"

json_t *playback_json(struct request *r, const struct version *v, const char *url) {
    struct playback_source source;
    struct err e;
    if (!playback_find(r->db, r->settings, &r->caller.viewer, v, &source, &e))
        source.status = PLAYBACK_NO_CLIP;
    const char *clip_url =
        source.status == PLAYBACK_READY ? arena_printf(r->arena, "%s/playback", url) : NULL;
    bool is_video = v->picture.kind == KIND_VIDEO;
    return json_pack("{ss? ss? ss?}", "playbackUrl", is_video ? clip_url : NULL, "motionUrl",
                     is_video ? NULL : clip_url, "playbackStatus",
                     playback_status_names[source.status]);
}

static bool find_source(struct request *r, struct playback_source *source, struct err *e) {
    const struct viewer *viewer = &r->caller.viewer;
    struct photo_view view;
    if (!access_find(r->db, viewer, r->params[0], &view, e) ||
        !playback_find(r->db, r->settings, viewer, &view.current, source, e)) {
        return false;
    }
    return source->status != PLAYBACK_NO_CLIP ||
           fail(e, ERR_NOT_FOUND, "This photo has no video to play.");
}

static void apply_redaction(const void *redaction, int64_t offset, void *block, size_t size) {
    redaction_apply(*(const struct redaction *)redaction, offset, block, size);
}

bool handle_playback_send(struct request *r, struct err *e) {
    struct playback_source *source = ARENA_NEW(r->arena, struct playback_source);
    if (!find_source(r, source, e)) return false;
    if (source->status != PLAYBACK_READY)
        return fail(e, ERR_NOT_FOUND, "This video has no playback copy; see its playbackStatus.");

    reply_header(r, "Content-Security-Policy", "default-src 'none'; media-src 'self'; sandbox");
    reply_header(r, "Cache-Control", "private, no-cache");
    if (source->copy.key) {
        struct http_entity entity = {.etag = source->copy.sha256, .size = source->copy.size_bytes};
        return blob_open(r->library->blobs, source->copy, &entity.fd, e) &&
               reply_entity(r, "video/mp4", entity);
    }
    struct download_source *original = &source->original;
    if (original->kind == DOWNLOAD_REDACTED)
        http_filter_file(r->http, apply_redaction, &original->redaction);
    return original_reply(r, &source->clip, "video/mp4",
                          download_source_etag(r->arena, &source->clip, original),
                          original->size_bytes, e);
}

struct playback_request {
    const char *lost_copy_sha256; /* of a copy whose file is missing, or NULL */
};

/* Answers at once if there is nothing to write. */
bool handle_playback_check(struct request *r, struct err *e) {
    struct playback_source source;
    if (!find_source(r, &source, e)) return false;
    bool is_lost =
        source.copy.key && blob_size(r->library->blobs, source.copy.key) != source.copy.size_bytes;
    REQUEST_STATE(r, struct playback_request)->lost_copy_sha256 =
        is_lost ? source.copy.sha256 : NULL;
    if (is_lost || source.status == PLAYBACK_ON_DEMAND || source.status == PLAYBACK_PREPARING)
        return true;
    return reply_photo(r, 200, r->params[0], e);
}

bool handle_playback_request(struct request *r, struct err *e) {
    const struct playback_request *request = r->state;
    struct playback_source source;
    if (!find_source(r, &source, e)) return false;
    if (text_equal(request->lost_copy_sha256, source.copy.sha256) &&
        !playback_forget_copy(r->db, r->settings, &source.clip, e)) {
        return false;
    }
    if (playback_copies_are_made(r->settings) && !playback_request(r->db, &source.clip, e))
        return false;
    return reply_photo(r, 200, r->params[0], e);
}
