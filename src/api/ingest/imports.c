/* The routes that the `import` command calls. They act for the account that their path names, and
 * most answer with {state, photoId, why}: see struct import_state. */
#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/annotations.h"
#include "api/sharing/album_details.h"
#include "app/ingest/import_details.h"
#include "app/ingest/imports.h"
#include "app/ingest/path_ingest.h"
#include "app/sharing/albums.h"
#include "model/date.h"
#include "store/accounts/users.h"
#include "store/ingest/paths.h"
#include "store/photos/photos.h"
#include "store/queue/lanes.h"

#define FINGERPRINT_MAX_BYTES 200

static bool reply_state(struct request *r, struct import_state state) {
    return reply_data(r, 200,
                      json_pack("{ss ss? ss?}", "state", state.name, "photoId", state.photo_id,
                                "why", state.why));
}

static bool find_owner(struct request *r, struct user *owner, struct err *e) {
    return users_find_named(r->db, r->params[0], owner, e);
}

bool handle_import_check_account(struct request *r, struct err *e) {
    struct user owner;
    return find_owner(r, &owner, e) && reply_empty(r, 204);
}

static bool reply_entry(struct request *r, const struct path_entry *entry, struct err *e) {
    struct import_state state;
    return import_state_of_path(r->db, entry, &state, e) && reply_state(r, state);
}

static bool query_path(struct request *r, const struct user *owner, struct path *path,
                       struct err *e) {
    const char *text = query_text(r, "path");
    *path = (struct path){.owner_key = owner->key, .source = SOURCE_IMPORT};
    return path_parse(r->arena, text ? text : "", path, e) &&
           (*path->name || fail(e, ERR_INVALID, "?path= must name the file."));
}

bool handle_import_look_up(struct request *r, struct err *e) {
    struct user owner;
    struct path path;
    struct path_entry entry;
    if (!find_owner(r, &owner, e) || !query_path(r, &owner, &path, e) ||
        !allow_missing(paths_find(r->db, &path, &entry, e), e)) {
        return false;
    }
    bool is_known = entry.key && text_equal(entry.fingerprint, query_text(r, "stamp"));
    return is_known ? reply_entry(r, &entry, e) : reply_state(r, import_absent);
}

bool handle_import_admit(struct request *r, struct err *e) {
    struct user owner;
    struct path path;
    int64_t modified_ms = 0;
    bool restores = false; /* read here only to refuse a bad value before the body comes */
    if (!find_owner(r, &owner, e) || !query_path(r, &owner, &path, e) ||
        !query_count(r, "modifiedAt", &modified_ms, e) ||
        !query_switch(r, "restorePurged", &restores, e)) {
        return false;
    }
    struct path_ingest *file = REQUEST_STATE(r, struct path_ingest);
    struct version *v = &file->commit.upload;
    *file = path_ingest_new(r->arena, &owner, &path, &r->cause);
    path_ingest_date(file, modified_ms);
    file->entry.fingerprint = query_text(r, "stamp");
    struct upload_stream_plan *plan =
        upload_stream_plan(r, v->storage_key, r->settings->max_upload_bytes);
    refuse_past_max_upload(r, &plan->too_large);
    return limit_to_quota(r, v, e) &&
           clean_line(r, "stamp", FINGERPRINT_MAX_BYTES, &file->entry.fingerprint, e) &&
           take_filename(r, v, query_text(r, "filename"), e);
}

bool handle_import_commit(struct request *r, struct err *e) {
    struct path_ingest *file = r->state;
    const struct commit *commit = &file->commit;
    bool restores = false;
    if (!query_switch(r, "restorePurged", &restores, e)) return false;
    if (restores && !import_allow_deleted(r->db, file, e)) return false;
    if (!path_ingest_write(r->db, file, e) || !reply_entry(r, &file->entry, e)) return false;
    bool is_new = commit->upload.key || commit->was_repaired || commit->was_restored;
    reply_extend(r, json_pack("{sb}", "isNew", is_new));
    return true;
}

/* *is_there is false if the photo was deleted for good while the import ran. */
static bool find_photo(struct request *r, struct photo_view *view, bool *is_there, struct err *e) {
    struct user owner;
    if (!find_owner(r, &owner, e)) return false;
    *is_there = photos_find(r->db, r->params[1], owner.key, view, e);
    return *is_there || e->code == ERR_NOT_FOUND;
}

bool handle_import_begin_wait(struct request *r, UNUSED struct err *e) {
    *REQUEST_STATE(r, bool) = r->api->runner != NULL;
    return true;
}

/* With ?wait=, the answer waits for the end of the scan, unless no scans are running. */
bool handle_import_show(struct request *r, struct err *e) {
    struct photo_view view;
    bool is_there = false;
    bool is_paused = false;
    if (!query_wait(r, e) || !find_photo(r, &view, &is_there, e)) return false;
    if (!is_there) return reply_state(r, import_purged);
    if (view.current.status == STATUS_SCANNING && request_may_wait(r)) {
        if (!pauses_has(r->db, consumers[CONSUMER_SCAN].name, &is_paused, e)) return false;
        r->is_waiting = *(const bool *)r->state && !is_paused;
    }
    return r->is_waiting || reply_state(r, import_state_of(r->arena, &view.current));
}

static bool parse_values(struct request *r, const json_t *object, struct sidecar_values *values,
                         struct err *e) {
    const json_t *time = json_object_get(object, "takenAt");
    if (time && !json_is_null(time) &&
        !(json_is_string(time) && date_parse(json_string_value(time), &values->time))) {
        return fail(e, ERR_INVALID, "\"takenAt\" must be like 2024-07-01T10:15:00+02:00.");
    }
    return annotations_parse(r, object, EXCESS_CUT, &values->annotations, e);
}

/* Details that cannot be read are left out, since nobody is there to correct them. */
static struct import_album *body_albums(struct request *r) {
    json_t *list = json_object_get(r->body, "albums");
    json_t *details = json_object_get(r->body, "albumDetails");
    struct import_album *albums =
        ARENA_ARRAY(r->arena, struct import_album, json_array_size(list) + 1);
    for (size_t i = 0, count = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        char *title = text_trim(text_repair(r->arena, text ? text : "", ALBUM_TITLE_MAX_BYTES));
        if (!*title) continue;
        struct import_album *album = &albums[count++];
        struct err ignored;
        album->title = title;
        if (!album_details_parse(r, json_object_get(details, text), &album->details, &ignored))
            album->details = (struct album_details){0};
    }
    return albums;
}

bool handle_import_metadata(struct request *r, struct err *e) {
    struct import_details details = {.albums = body_albums(r)};
    struct taken_time *time = &details.values.time;
    struct photo_view view;
    bool is_instant = false;
    bool is_there = false;
    if (!parse_values(r, r->body, &details.values, e) ||
        !parse_values(r, json_object_get(r->body, "edits"), &details.edits, e) ||
        !body_switch(r, "isInstant", &is_instant, e) ||
        !body_switch(r, "favourite", &details.is_favourite, e) ||
        !body_switch(r, "keepsTile", &details.keeps_tile, e) ||
        !find_photo(r, &view, &is_there, e)) {
        return false;
    }
    if (is_instant && time->known) *time = date_of_instant(date_instant_ms(time));
    if (is_there && !import_details_apply(r->db, &view.current, &details, e)) return false;
    return reply_empty(r, 204);
}

/* If the database says "stored", this does not reply, and handle_import_rehash checks the file. */
bool handle_import_find_hash(struct request *r, struct err *e) {
    struct version *v = REQUEST_STATE(r, struct version);
    struct user owner;
    struct import_state state;
    if (!find_owner(r, &owner, e) ||
        !import_state_of_hash(r->db, owner.key, r->params[1], v, &state, e))
        return false;
    return text_equal(state.name, "stored") || reply_state(r, state);
}

bool handle_import_rehash(struct request *r, UNUSED struct err *e) {
    return reply_state(r, import_state_on_disk(r->library->blobs, r->arena, r->state));
}
