#include "store/photos/version_row.h"

#include "base/text.h"

const char *const photo_role_names[3] = {[ROLE_COPY] = "copy", [ROLE_COMPANION] = "companion"};
const char *const pairing_names[PAIRING_REREAD + 1] = {NULL, "detached", "orphaned", "unchecked",
                                                       "reread"};

static void col_time(struct query *q, struct taken_time *time) {
    time->known = !col_is_null(q);
    time->wall_s = col_int(q);
    time->has_offset = !col_is_null(q);
    time->offset_minutes = (int32_t)col_int(q);
}

static void col_photo(struct query *q, struct photo *photo) {
    photo->key = col_int(q);
    photo->id = col_text(q);
    photo->owner_key = col_int(q);
    photo->owner_id = col_text(q);
    photo->current_number = col_int(q);
    photo->sort_ms = col_int(q);
    photo->deleted_ms = col_int(q);
    photo->deleted_running_ms = col_int(q);
    photo->created_ms = col_int(q);
    photo->updated_ms = col_int(q);
    photo->owner_name = col_text(q);
    photo->guest.key = col_int(q);
    photo->guest.name = col_text(q);
    photo->is_held = col_int(q);
    photo->parent_key = col_int(q);
    photo->parent_id = col_text(q);
    photo->role = COL_NAME(q, photo_role_names);
    photo->pairing = COL_NAME(q, pairing_names);
    photo->caption = col_text(q);
    col_time(q, &photo->edited_time);
    photo->is_favourite = col_int(q);
}

static void col_picture(struct query *q, struct picture *picture) {
    TEXT_COPY(picture->content_type, col_text(q));
    picture->upright.width = (uint32_t)col_int(q);
    picture->upright.height = (uint32_t)col_int(q);
    col_time(q, &picture->taken);
    picture->kind = COL_NAME(q, kind_names);
    picture->frames = col_int(q);
    picture->duration_ms = col_int(q);
    struct thumb_hash *hash = &picture->thumb_hash;
    hash->size = (uint8_t)col_blob(q, hash->bytes, sizeof hash->bytes);
    TEXT_COPY(picture->content_id, col_text(q));
}

static void col_description(struct query *q, struct version *v) {
    v->exposure.seconds = col_real(q);
    v->exposure.f_number = col_real(q);
    v->exposure.iso = col_real(q);
    v->exposure.focal_length_mm = col_real(q);
    v->place.latitude = col_real(q);
    v->place.longitude = col_real(q);
    v->camera = col_text(q);
    v->lens = col_text(q);
    v->file_caption = col_text(q);
}

void col_version(struct query *q, struct version *v) {
    col_photo(q, &v->photo);
    v->key = col_int(q);
    v->upload_id = col_text(q);
    v->number = col_int(q);
    v->status = COL_NAME(q, status_names);
    v->reason = COL_NAME(q, reason_names);
    v->detail = col_text(q);
    v->duplicate_of = col_text(q);
    v->source = col_text(q);
    v->filename = col_text(q);
    v->file_time_ms = col_int_or(q, TIME_UNKNOWN);
    v->correlation_id = col_text(q);
    v->created_ms = col_int(q);
    v->declared_type = col_text(q);
    v->declared_sha256 = col_text(q);
    v->tus_metadata = col_text(q);
    v->commits_on_signal = col_int(q);
    v->received_bytes = col_int(q);
    v->active_steady_ms = col_int(q);
    v->size_bytes = col_int(q);
    v->sha256 = col_text(q);
    v->storage_key = col_text(q);
    v->is_clean = col_int(q);
    col_picture(q, &v->picture);
    v->revision = col_int(q);
    col_description(q, v);
    v->last_event_id = NULL;
}

bool read_versions(struct query q, struct version_list *list, struct err *e) {
    list->items = ARENA_ARRAY(db_arena(q.db), struct version, list->most);
    for (list->count = 0; list->count < list->most && query_next(&q); list->count++) {
        col_version(&q, &list->items[list->count]);
    }
    return query_close(&q, e);
}
