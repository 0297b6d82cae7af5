#include "api/views.h"

#include <stdlib.h>
#include <string.h>

#include "api/description_view.h"
#include "api/reply.h"
#include "base/clock.h"
#include "store/photos.h"

#define TAG_DIGITS 16

json_t *time_json(int64_t wall_ms) {
    return wall_ms ? json_string(clock_rfc3339(wall_ms).text) : json_null();
}

static const char *taken_text(struct arena *a, const struct taken_time *taken) {
    if (!taken->known) return NULL;
    struct time_text time = clock_rfc3339(taken->wall_s * 1000);
    if (!taken->has_offset) return arena_printf(a, "%.19s", time.text);
    int minutes = abs(taken->offset_minutes);
    return arena_printf(a, "%.19s%c%02d:%02d", time.text, taken->offset_minutes < 0 ? '-' : '+',
                        minutes / 60, minutes % 60);
}

static const char *message_of(struct arena *a, enum reason reason, const char *detail) {
    if (reason == REASON_NONE) return NULL;
    const char *advice = reason_advice(reason);
    return detail ? text_repair(a, arena_printf(a, "%s (%s)", advice, detail), 1000) : advice;
}

const char *thumbnail_tag(struct arena *a, const struct version *v, enum variant variant) {
    const char *key = blob_key_of_thumbnail(a, v, variant, v->revision);
    return arena_copy(a, strrchr(key, '/') + 1, TAG_DIGITS);
}

bool thumbnails_are_served(const struct version *v) {
    return v->revision > 0 && v->status != STATUS_BLOCKED && !status_is_final(v->status);
}

static json_t *thumbs_json(struct arena *a, const struct version *v) {
    if (!thumbnails_are_served(v)) return json_null();
    json_t *thumbs = json_object();
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        const char *name = variant_names[variant];
        json_object_set_new(thumbs, name,
                            json_sprintf("/thumbs/%s/%s.webp?v=%s", v->photo.id, name,
                                         thumbnail_tag(a, v, variant)));
    }
    return thumbs;
}

static json_t *pending_json(struct arena *a, const struct photo_view *view) {
    if (!view->pending.upload_id) return json_null();
    return json_pack("{ss ss ss? ss?}", "uploadId", view->pending.upload_id, "status",
                     status_names[view->pending.status], "reason",
                     reason_names[view->pending.reason], "message",
                     message_of(a, view->pending.reason, NULL));
}

static json_t *side_json(uint32_t pixels) {
    return pixels ? json_integer(pixels) : json_null();
}

/* What a photo shows of its current version, and a version of itself. */
static json_t *upload_json(struct arena *a, const struct version *v, const char *original_url) {
    /* clang-format off */
    json_t *json = json_pack("{ss ss? ss? sI ss? ss sI ss? ss? so so ss? ss sb}",
        "status", status_names[v->status],
        "reason", reason_names[v->reason],
        "message", message_of(a, v->reason, v->detail),
        "version", (json_int_t)v->number,
        "duplicateOf", v->duplicate_of,
        "filename", v->filename,
        "size", (json_int_t)v->size_bytes,
        "sha256", v->sha256,
        "contentType", *v->picture.content_type ? v->picture.content_type : NULL,
        "width", side_json(v->picture.upright.width),
        "height", side_json(v->picture.upright.height),
        "takenAt", taken_text(a, &v->picture.taken),
        "originalUrl", original_url,
        "downloadable", version_may_be_read(v));
    /* clang-format on */
    json_object_update_new(json, description_json(v));
    return json;
}

json_t *version_json(struct arena *a, const struct version *v) {
    const char *url =
        arena_printf(a, "/photos/%s/original?version=%lld", v->photo.id, (long long)v->number);
    json_t *json =
        json_pack("{ss sb so}", "uploadId", v->upload_id, "current",
                  v->number == v->photo.current_number, "createdAt", time_json(v->created_ms));
    json_object_update_new(json, upload_json(a, v, url));
    return json;
}

json_t *photo_json(struct arena *a, const struct photo_view *view) {
    const struct version *v = &view->current;
    const struct photo *photo = &v->photo;
    const char *url = arena_printf(a, "/photos/%s", photo->id);
    const char *taken = taken_text(a, &v->picture.taken);
    struct time_text sorted = clock_rfc3339(photo->sort_ms);

    json_t *json = json_pack("{ss}", "id", photo->id);
    json_object_update_new(json, upload_json(a, v, arena_printf(a, "%s/original", url)));
    /* clang-format off */
    json_object_update_new(json, json_pack("{so ss so so so ss so}",
        "pending", pending_json(a, view),
        "sortAt", taken ? taken : sorted.text,
        "createdAt", time_json(photo->created_ms),
        "updatedAt", time_json(photo->updated_ms),
        "deletedAt", time_json(photo->deleted_ms),
        "statusUrl", url,
        "thumbs", thumbs_json(a, v)));
    /* clang-format on */
    return json;
}

bool reply_photo(struct request *r, int status, const char *id, struct err *e) {
    struct photo_view view;
    return photos_find(r->db, id, r->caller.user.key, &view, e) &&
           reply_data(r, status, photo_json(r->arena, &view));
}

json_t *warnings_json(struct request *r) {
    json_t *list = json_array();
    if (!(r->caller.permissions & MAY_ADMINISTER)) return list;
    struct warnings warnings = health_warnings(r->arena, r->health, r->settings);
    for (const struct warning *w = warnings.items; w < warnings.items + warnings.count; w++) {
        json_array_append_new(list, json_pack("{ss ss}", "code", w->code, "message", w->message));
    }
    return list;
}
