#include "api/photos/views.h"

#include <sodium.h>
#include <string.h>

#include "api/core/reply.h"
#include "api/core/router.h"
#include "api/photos/annotations.h"
#include "api/photos/cdn.h"
#include "api/photos/playback.h"
#include "api/photos/previews.h"
#include "app/photos/annotations.h"
#include "app/photos/download_source.h"
#include "app/photos/edits.h"
#include "app/photos/next_step.h"
#include "app/photos/no_thumbnail.h"
#include "app/photos/trash.h"
#include "base/clock.h"
#include "model/edits/rotation.h"
#include "store/photos/companions.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/replica/replica_originals.h"
#include "store/sharing/album_duplicates.h"
#include "store/sharing/favourites.h"

#define TAG_DIGITS 16

json_t *time_json(int64_t wall_ms) {
    return wall_ms ? json_string(clock_rfc3339(wall_ms).text) : json_null();
}

json_t *date_json(const struct photo_date *date) {
    struct time_text time = photo_date_format(date);
    /* clang-format off */
    return json_pack("{ss? ss ss ss}",
        "takenAt", photo_date_is_taken(date) ? time.text : NULL,
        "sortAt", time.text,
        "dateSource", date_source_names[date->source],
        "datePrecision", precision_names[date->time.precision]);
    /* clang-format on */
}

static const char *message_of(struct arena *a, enum reason reason, const char *detail) {
    if (reason == REASON_NONE) return NULL;
    const char *advice = reason_advice(reason);
    return detail ? text_repair(a, arena_printf(a, "%s (%s)", advice, detail), 1000) : advice;
}

const char *thumbnail_tag(struct arena *a, const struct version *v, enum variant variant) {
    const char *key = blob_key_of_derived(a, v, shown_thumbnail_recipe(v, variant));
    return arena_copy(a, strrchr(key, '/') + 1, TAG_DIGITS);
}

json_t *thumbs_json(struct request *r, const struct version *v) {
    if (!version_shows_thumbnails(v)) return json_null();
    const char *prefix = router_prefix(r);
    json_t *thumbs = json_object();
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        const char *name = variant_names[variant];
        const char *cached = cdn_thumbnail_url(r, v, variant);
        json_object_set_new(thumbs, name,
                            cached ? json_string(cached)
                                   : json_sprintf("%s/thumbs/%s/%s.webp?v=%s", prefix, v->photo.id,
                                                  name, thumbnail_tag(r->arena, v, variant)));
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

static const char *text_or_null(const char *text) {
    return *text ? text : NULL;
}

static json_t *count_json(int64_t count) {
    return count ? json_integer(count) : json_null();
}

static json_t *measure_json(double measure) {
    return measure != 0 ? json_real(measure) : json_null();
}

static json_t *exposure_json(const struct exposure *exposure) {
    if (exposure->seconds + exposure->f_number + exposure->iso + exposure->focal_length_mm == 0) {
        return json_null();
    }
    /* clang-format off */
    return json_pack("{so so so so}",
        "seconds", measure_json(exposure->seconds),
        "fNumber", measure_json(exposure->f_number),
        "iso", count_json((int64_t)exposure->iso),
        "focalLengthMm", measure_json(exposure->focal_length_mm));
    /* clang-format on */
}

static json_t *thumb_hash_json(const struct thumb_hash *hash) {
    if (hash->size == 0) return json_null();
    char text[2 * THUMB_HASH_MAX_BYTES];
    return json_string(sodium_bin2base64(text, sizeof text, hash->bytes, hash->size,
                                         sodium_base64_VARIANT_ORIGINAL));
}

json_t *description_json(const struct version *v) {
    const struct stored_description *description = &v->description;
    /* clang-format off */
    json_t *json = json_pack("{ss? so so so ss? ss? so}",
        "kind", kind_names[v->picture.kind],
        "thumbHash", thumb_hash_json(&v->picture.thumb_hash),
        "frames", count_json(v->picture.frames),
        "durationMs", count_json(v->picture.duration_ms),
        "camera", description->camera,
        "lens", description->lens,
        "exposure", exposure_json(&description->exposure));
    /* clang-format on */
    struct annotations annotations = annotations_of_file(description);
    json_object_update_new(json, annotations_json(&annotations));
    return json;
}

/* The fields for anyone who may see the version. `original_url` may be NULL. */
static json_t *file_json(const struct version *v, const char *original_url, bool is_downloadable) {
    const struct taken_time *taken = &v->picture.taken;
    /* clang-format off */
    json_t *json = json_pack("{ss ss sI ss? so so ss? ss? sb}",
        "status", status_names[v->status],
        "filename", v->filename,
        "size", (json_int_t)v->size_bytes,
        "contentType", text_or_null(v->picture.content_type),
        "width", count_json(v->picture.upright.width),
        "height", count_json(v->picture.upright.height),
        "takenAt", date_is_plausible(v, taken) ? date_format_seconds(taken).text : NULL,
        "originalUrl", original_url,
        "downloadable", is_downloadable);
    /* clang-format on */
    json_object_update_new(json, description_json(v));
    return json;
}

/* The fields that only the owner, and the guest who sent the file, may see. */
static json_t *outcome_json(struct arena *a, const struct version *v, const char *detail) {
    /* clang-format off */
    return json_pack("{ss? ss? sI ss? ss?}",
        "reason", reason_names[v->reason],
        "message", message_of(a, v->reason, detail),
        "version", (json_int_t)v->number,
        "duplicateOf", v->duplicate_of,
        "sha256", v->sha256);
    /* clang-format on */
}

json_t *version_json(struct arena *a, const struct version *v) {
    const char *url =
        arena_printf(a, "/photos/%s/original?version=%lld", v->photo.id, (long long)v->number);
    json_t *json =
        json_pack("{ss sb so}", "uploadId", v->upload_id, "current",
                  v->number == v->photo.current_number, "createdAt", time_json(v->created_ms));
    json_object_update_new(json, file_json(v, url, version_may_be_read(v)));
    json_object_update_new(json, outcome_json(a, v, v->detail));
    return json;
}

/* A companion needs no thumbnail, so only damage to it is worth a word. */
static const char *problem_of_companion(struct arena *a, const struct version *v) {
    if (v->reason == REASON_UNSUPPORTED_FORMAT) return NULL;
    return reason_is_unrenderable(v->reason) ? v->detail : message_of(a, v->reason, NULL);
}

/* Null if the database fails. */
static json_t *companions_json(struct request *r, const struct photo *photo) {
    struct version_list list;
    struct err e;
    if (!companions_list(r->db, photo->key, &list, &e)) return json_null();

    json_t *items = json_array();
    for (size_t i = list.count; i-- > 0;) {
        const struct version *v = &list.items[i];
        /* clang-format off */
        json_array_append_new(items, json_pack("{ss ss sI ss ss* so}",
            "id", v->photo.id,
            "filename", v->filename,
            "size", (json_int_t)v->size_bytes,
            "status", status_names[v->status],
            "problem", problem_of_companion(r->arena, v),
            "originalUrl", json_sprintf("/photos/%s/original", v->photo.id)));
        /* clang-format on */
    }
    return items;
}

static json_t *replicated_json(struct request *r, const struct version *v) {
    int64_t at_ms = 0;
    struct err e;
    bool is_known = r->settings->s3_url && originals_replicated_at(r->db, v->key, &at_ms, &e);
    return time_json(is_known ? at_ms : 0);
}

/* The fields that only the owner sees. */
static json_t *owner_fields_json(struct request *r, const struct photo_view *view) {
    const struct photo *photo = &view->current.photo;
    int64_t purge_ms = trash_purge_time_ms(r->db, photo, r->settings->trash_retention_ms);
    /* clang-format off */
    return json_pack("{so so so so sb sb sb ss?}",
        "pending", pending_json(r->arena, view),
        "updatedAt", time_json(photo->updated_ms),
        "deletedAt", time_json(photo->deleted_ms),
        "purgeAt", time_json(purge_ms),
        "favourite", photo->is_favourite,
        "archived", version_annotations(&view->current).archived.value,
        "hold", photo->is_held,
        "partOf", photo->parent_id);
    /* clang-format on */
}

/* A viewer who is not shown the owner's edits gets the date that the file alone gives. */
static struct photo_date date_shown_to(const struct viewer *viewer, const struct version *v) {
    if (edits_are_shown_to(viewer) || v->photo.date.source > DATE_SIDECAR) return v->photo.date;
    struct version unedited = *v;
    unedited.photo.edited_time = unedited.photo.sidecar_time = (struct taken_time){0};
    return photo_date_choose(&unedited);
}

static json_t *senders_json(struct request *r, const struct version *v) {
    json_t *names = NULL;
    struct err e;
    return album_duplicates_senders(r->db, &r->caller.viewer, v, &names, &e) ? names : json_null();
}

/* Adds `paused` while the photo, or for its owner its replacement, waits in a paused lane. */
static void add_pause(struct request *r, const struct photo_view *view, json_t *json) {
    struct version pending;
    bool is_paused = false;
    struct err e;
    if (next_step_is_paused(r->db, &view->current, &is_paused, &e) && is_paused)
        json_object_set_new(json, "paused", json_true());
    json_t *replacement = json_object_get(json, "pending");
    if (json_is_object(replacement) &&
        versions_find_upload(r->db, view->pending.upload_id, ANY_OWNER, &pending, &e) &&
        next_step_is_paused(r->db, &pending, &is_paused, &e) && is_paused) {
        json_object_set_new(replacement, "paused", json_true());
    }
}

/* Tells anyone why a failed photo has no thumbnails and, if it is so, why they cannot download it.
 */
static json_t *failure_json(struct request *r, const struct version *v) {
    struct download_source source;
    struct err refusal;
    bool is_refused = version_may_be_read(v) &&
                      !download_source_choose(r->db, &r->caller.viewer, v, &source, &refusal);
    return json_pack("{ss? ss?}", "reason", reason_names[v->reason], "message",
                     is_refused ? refusal.text : reason_advice(v->reason));
}

/* For an account that is not the photo's owner. Null if the database fails. */
static json_t *favourite_json(struct request *r, const struct photo *photo) {
    bool is_favourite = false;
    struct err e;
    bool ok = favourites_has(r->db, r->caller.viewer.user_key, photo->key, &is_favourite, &e);
    return ok ? json_boolean(is_favourite) : json_null();
}

/* Replaces the fields of the file that the owner's rotation changes. */
static void add_rotation(const struct version *v, json_t *json) {
    int rotation = version_rotation(v);
    json_object_set_new(json, "rotation", json_integer(rotation));
    if (rotation == 0) return;
    struct dimensions size = rotation_of_dimensions(rotation, v->picture.upright);
    struct thumb_hash hash = rotation_of_thumb_hash(rotation, v->picture.thumb_hash);
    json_object_update_new(json,
                           json_pack("{so so so}", "width", count_json(size.width), "height",
                                     count_json(size.height), "thumbHash", thumb_hash_json(&hash)));
}

json_t *photo_json(struct request *r, const struct photo_view *view) {
    struct arena *a = r->arena;
    const struct viewer *viewer = &r->caller.viewer;
    const struct version *v = &view->current;
    const struct photo *photo = &v->photo;
    const char *url = arena_printf(a, "%s/photos/%s", router_prefix(r), photo->id);
    const char *original_url =
        access_may_download(viewer) ? arena_printf(a, "%s/original", url) : NULL;
    struct photo_date date = date_shown_to(viewer, v);

    json_t *json = json_pack("{ss}", "id", photo->id);
    json_object_update_new(json,
                           file_json(v, original_url, download_is_available(r->db, viewer, v)));
    json_object_update_new(json, date_json(&date));
    add_rotation(v, json);
    /* clang-format off */
    json_object_update_new(json, json_pack("{so ss so ss? so ss*}",
        "createdAt", time_json(photo->created_ms),
        "statusUrl", url,
        "thumbs", thumbs_json(r, v),
        "guest", photo->guest.name,
        "senders", senders_json(r, v),
        "owner", viewer->link ? NULL : photo->owner_name));
    /* clang-format on */
    struct annotations annotations = annotations_shown_to(viewer, v);
    json_object_update_new(json, annotations_json(&annotations));
    json_object_set_new(json, "previewUrl", preview_url_json(r, v));
    if (v->status == STATUS_FAILED) json_object_update_new(json, failure_json(r, v));
    json_object_update_new(json, playback_json(r, v, url));
    if (access_is_sender(viewer, v)) json_object_update_new(json, outcome_json(a, v, NULL));
    if (viewer->user_key && !access_is_owner(viewer, v))
        json_object_set_new(json, "favourite", favourite_json(r, photo));
    if (access_is_owner(viewer, v)) {
        json_object_update_new(json, outcome_json(a, v, v->detail));
        json_object_update_new(json, owner_fields_json(r, view));
        json_object_set_new(json, "replicatedAt", replicated_json(r, v));
        json_object_set_new(json, "companions", companions_json(r, photo));
        json_object_set_new(json, "retryable", json_boolean(version_retry_may_help(v)));
    }
    add_pause(r, view, json);
    return json;
}

bool reply_photo(struct request *r, int status, const char *id, struct err *e) {
    struct photo_view view;
    return access_find(r->db, &r->caller.viewer, id, &view, e) &&
           reply_data(r, status, photo_json(r, &view));
}

bool find_own_photo(struct request *r, struct photo_view *view, struct err *e) {
    return photos_find(r->db, r->params[0], r->caller.viewer.user_key, view, e);
}

json_t *warnings_json(struct request *r) {
    json_t *list = json_array();
    if (!(r->caller.permissions & MAY_ADMINISTER)) return list;
    struct warnings warnings = health_warnings(r->arena, r->health, r->settings);
    for (const struct warning *w = warnings.items; w < warnings.items + warnings.count; w++) {
        json_array_append_new(list, json_pack("{ss ss ss}", "code", w->code, "message", w->message,
                                              "title", w->title));
    }
    return list;
}
