/* Serves a photo's preview or turned thumbnail from the cache, or waits while it is made. */
#include "api/photos/previews.h"

#include <fcntl.h>
#include <string.h>

#include "api/core/reply.h"
#include "api/core/router.h"
#include "api/handlers.h"
#include "api/photos/downloads.h"
#include "api/photos/views.h"
#include "base/digest.h"
#include "jobs/previewer.h"

#define TAG_DIGITS 16

struct serving {
    struct request *request;
    struct preview preview;
    struct preview_request waiting;
    const char *cache_control;
    int cached_fd; /* -1 unless the cache has it */
};

static const char *preview_tag(struct arena *a, const struct version *v) {
    return arena_copy(a, strrchr(preview_key(a, v), '/') + 1, TAG_DIGITS);
}

json_t *preview_url_json(struct request *r, const struct version *v) {
    enum preview_source source = preview_source_for(&r->caller.viewer, v);
    if (source == PREVIEW_NONE) return json_null();
    if (source == PREVIEW_RENDERED) {
        return json_sprintf("%s/photos/%s/preview?v=%s", router_prefix(r), v->photo.id,
                            preview_tag(r->arena, v));
    }
    json_t *thumbs = thumbs_json(r, v);
    json_t *url = json_incref(json_object_get(thumbs, variant_names[VARIANT_L]));
    json_decref(thumbs);
    return url;
}

bool handle_preview_find(struct request *r, struct err *e) {
    struct serving *s = REQUEST_STATE(r, struct serving);
    *s = (struct serving){.request = r, .cached_fd = -1};
    if (!preview_find(r->db, &r->caller.viewer, r->params[0], &s->preview, e)) return false;
    s->cache_control = cache_control_for(r, preview_tag(r->arena, &s->preview.version));
    return true;
}

/* A thumbnail is small enough to be read on the reader, and so can be kept by the reply cache. */
bool reply_turned_thumbnail(struct request *r, const struct stored_thumbnail *upright,
                            enum variant variant, const char *cache_control, struct err *e) {
    struct serving *s = REQUEST_STATE(r, struct serving);
    *s = (struct serving){.request = r, .cache_control = cache_control, .cached_fd = -1};
    if (!preview_find_turned(r->db, upright, variant, &s->preview, e)) return false;

    struct blob file = s->preview.cached;
    if (!file.key) return true;
    void *bytes = arena_new(r->arena, (size_t)file.size_bytes);
    if (!blob_read(r->library->blobs, file, bytes, e)) return allow_missing(false, e);
    if (!text_equal(sha256_of(bytes, (size_t)file.size_bytes).hex, file.sha256)) return true;
    reply_header(r, "Cache-Control", cache_control);
    return reply_entity(r, "image/webp",
                        (struct http_entity){file.sha256, file.size_bytes, bytes, .fd = -1});
}

/* A cached file that is missing or damaged is made again. */
bool handle_preview_open(struct request *r, struct err *e) {
    struct serving *s = r->state;
    if (!s->preview.cached.key) return true;
    return allow_missing(blob_open_verified(r->library->blobs, s->preview.cached, &s->cached_fd, e),
                         e);
}

/* Takes over `fd`. */
static void send_preview(struct serving *s, struct blob file, int fd) {
    struct request *r = s->request;
    reply_header(r, "Cache-Control", s->cache_control);
    reply_entity(
        r, "image/webp",
        (struct http_entity){arena_text(r->arena, file.sha256), file.size_bytes, .fd = fd});
    request_resume(r, &(struct err){0});
}

static void fail_as_busy(struct request *r) {
    struct err e;
    err_set(&e, ERR_BUSY, "The preview cannot be given just now. Try again.");
    request_resume(r, &e);
}

static void on_made(struct preview_request *waiting, struct blob file, int fd,
                    const struct err *e) {
    struct serving *s = CONTAINER_OF(waiting, struct serving, waiting);
    if (e->code != ERR_NONE) {
        request_resume(s->request, e);
        return;
    }
    int own_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (own_fd >= 0) {
        send_preview(s, file, own_fd);
    } else {
        fail_as_busy(s->request);
    }
}

static bool is_abandoned(struct preview_request *waiting) {
    return request_is_aborted(CONTAINER_OF(waiting, struct serving, waiting)->request);
}

static struct sender sender_of(const struct viewer *viewer) {
    if (!viewer->link) return (struct sender){.owner_key = viewer->user_key};
    return (struct sender){viewer->link->owner_key, viewer->link->key};
}

/* There is no runner while the server stops. */
void handle_preview_send(struct request *r) {
    struct serving *s = r->state;
    struct previewer *previewer = r->api->runner ? runner_previewer(r->api->runner) : NULL;
    struct sender sender = sender_of(&r->caller.viewer);
    if (s->cached_fd >= 0) {
        if (previewer) previewer_touch(previewer, s->preview.key, sender);
        send_preview(s, s->preview.cached, s->cached_fd);
    } else if (previewer) {
        s->waiting = (struct preview_request){.preview = &s->preview,
                                              .sender = sender,
                                              .is_abandoned = is_abandoned,
                                              .done = on_made};
        previewer_request(previewer, &s->waiting);
    } else {
        fail_as_busy(r);
    }
}
