/* The routes under `import`, which act for the account that their path names.
 *
 * Most answer with a file's standing: {state, photoId, why}. It is `stored` or `scanning`; or, with
 * a `why` for a person, `absent`, `damaged`, `refused`, `deleted` or `ignored`. */
#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "app/ingest/imports.h"
#include "app/ingest/path_ingest.h"
#include "app/photos/edits.h"
#include "app/sharing/albums.h"
#include "model/date.h"
#include "store/accounts/users.h"
#include "store/ingest/imports.h"
#include "store/ingest/paths.h"
#include "store/photos/photos.h"
#include "store/queue/lanes.h"

#define FINGERPRINT_MAX_BYTES 200

struct standing {
    const char *state;
    const char *why;
};

static const struct standing absent = {"absent", "the library does not have it"};
static const struct standing purged = {"deleted", "its owner has deleted it"};
static const struct standing damaged = {
    "damaged", "the library's copy is damaged; run `fsck --repair`, and import it again"};

static struct standing standing_of(struct request *r, const struct version *v) {
    if (v->reason == REASON_MALWARE || v->status == STATUS_BLOCKED) {
        const char *name = v->detail ? v->detail : "no name";
        const char *fate = v->status == STATUS_BLOCKED
                               ? "; it is kept unserved, and `release` undoes a false alarm"
                               : "";
        return (struct standing){"refused",
                                 arena_printf(r->arena, "it holds malware (%s)%s", name, fate)};
    }
    if (v->photo.deleted_ms) return (struct standing){"deleted", "it is in its owner's trash"};
    if (!v->storage_key) return absent;
    if (v->reason == REASON_PAYLOAD_MISSING) return damaged;
    if (v->status == STATUS_SCANNING) return (struct standing){"scanning", NULL};
    if (version_may_be_read(v)) return (struct standing){"stored", NULL};
    return (struct standing){"refused", "it could not be scanned, and stays in quarantine"};
}

static bool reply_standing(struct request *r, struct standing standing, const char *photo_id) {
    return reply_data(r, 200,
                      json_pack("{ss ss? ss?}", "state", standing.state, "photoId", photo_id, "why",
                                standing.why));
}

static bool find_owner(struct request *r, struct user *owner, struct err *e) {
    return users_find_named(r->db, r->params[0], owner, e);
}

bool handle_import_check_account(struct request *r, struct err *e) {
    struct user owner;
    return find_owner(r, &owner, e) && reply_empty(r, 204);
}

static bool reply_entry(struct request *r, const struct path_entry *entry, struct err *e) {
    struct photo_view view;
    if (entry->left_out)
        return reply_standing(r, (struct standing){"ignored", entry->left_out}, NULL);
    if (entry->is_lost) return reply_standing(r, damaged, entry->photo_id);
    if (!entry->photo_id) return reply_standing(r, purged, NULL);
    return photos_find(r->db, entry->photo_id, ANY_OWNER, &view, e) &&
           reply_standing(r, standing_of(r, &view.current), entry->photo_id);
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
    return is_known ? reply_entry(r, &entry, e) : reply_standing(r, absent, NULL);
}

bool handle_import_admit(struct request *r, struct err *e) {
    struct user owner;
    struct path path;
    int64_t modified_ms = 0;
    bool restores =
        false; /* handle_import_commit acts on it; a bad value is refused before the body */
    if (!find_owner(r, &owner, e) || !query_path(r, &owner, &path, e) ||
        !query_count(r, "modifiedAt", &modified_ms, e) ||
        !query_switch(r, "restorePurged", &restores, e)) {
        return false;
    }
    struct path_ingest *path_ingest = REQUEST_STATE(r, struct path_ingest);
    struct version *v = &path_ingest->commit.upload;
    *path_ingest = path_ingest_new(r->arena, &owner, &path, &r->cause);
    path_ingest_date(path_ingest, modified_ms);
    path_ingest->entry.fingerprint = query_text(r, "stamp");
    struct upload_stream_plan *plan =
        upload_stream_plan(r, v->storage_key, r->settings->max_upload_bytes);
    refuse_past_max_upload(r, &plan->too_large);
    return limit_to_quota(r, v, e) &&
           clean_line(r, "stamp", FINGERPRINT_MAX_BYTES, &path_ingest->entry.fingerprint, e) &&
           take_filename(r, v, query_text(r, "filename"), e);
}

bool handle_import_commit(struct request *r, struct err *e) {
    struct path_ingest *path_ingest = r->state;
    const struct commit *commit = &path_ingest->commit;
    bool restores = false;
    if (!query_switch(r, "restorePurged", &restores, e) ||
        !(restores ? import_restore_file : path_ingest_write)(r->db, path_ingest, e) ||
        !reply_entry(r, &path_ingest->entry, e)) {
        return false;
    }
    bool is_new = commit->upload.key || commit->was_repaired || commit->was_restored;
    reply_extend(r, json_pack("{sb}", "isNew", is_new));
    return true;
}

/* *is_there is false for one that was deleted for good while the import ran. */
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

/* ?wait= holds it until the scan is over, if scans are being run at all. */
bool handle_import_show(struct request *r, struct err *e) {
    struct photo_view view;
    bool is_there = false;
    bool is_paused = false;
    if (!query_wait(r, e) || !find_photo(r, &view, &is_there, e)) return false;
    if (!is_there) return reply_standing(r, purged, NULL);
    if (view.current.status == STATUS_SCANNING && request_may_wait(r)) {
        if (!pauses_has(r->db, lane_names[LANE_SCAN], &is_paused, e)) return false;
        r->is_waiting = *(const bool *)r->state && !is_paused;
    }
    return r->is_waiting || reply_standing(r, standing_of(r, &view.current), r->params[1]);
}

/* What is too long is cut, since nobody is there to shorten it. */
static bool body_caption(struct request *r, const char **caption, struct err *e) {
    if (!body_text(r, "caption", caption, e)) return false;
    if (!*caption) return true;
    if (!clean_lines(r, "caption", SIZE_MAX, caption, e)) return false;
    size_t length = strnlen(*caption, CAPTION_MAX_BYTES);
    while (((*caption)[length] & 0xc0) == 0x80) length--;
    *caption = arena_copy(r->arena, *caption, length);
    return true;
}

static const char **body_albums(struct request *r) {
    json_t *list = json_object_get(r->body, "albums");
    const char **titles = ARENA_ARRAY(r->arena, const char *, json_array_size(list) + 1);
    for (size_t i = 0, count = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        char *title = text_trim(text_repair(r->arena, text ? text : "", ALBUM_TITLE_MAX_BYTES));
        if (*title) titles[count++] = title;
    }
    return titles;
}

bool handle_import_metadata(struct request *r, struct err *e) {
    struct details details = {.albums = body_albums(r)};
    struct photo_view view;
    const char *time = NULL;
    bool is_there = false;
    return body_caption(r, &details.caption, e) && body_text(r, "takenAt", &time, e) &&
           (!time || date_parse(time, &details.time) ||
            fail(e, ERR_INVALID, "\"takenAt\" must be like 2024-07-01T10:15:00+02:00.")) &&
           body_switch(r, "isInstant", &details.is_instant, e) &&
           body_switch(r, "favourite", &details.is_favourite, e) &&
           find_photo(r, &view, &is_there, e) &&
           (!is_there || import_details(r->db, &view.current, &details, e)) && reply_empty(r, 204);
}

bool handle_import_find_hash(struct request *r, struct err *e) {
    struct version *v = REQUEST_STATE(r, struct version);
    struct user owner;
    bool was_deleted = false;
    if (!find_owner(r, &owner, e) ||
        !allow_missing(imports_find_bytes(r->db, owner.key, r->params[1], v, e), e)) {
        return false;
    }
    if (!v->key) {
        return photos_was_deleted(r->db, owner.key, r->params[1], &was_deleted, e) &&
               reply_standing(r, was_deleted ? purged : absent, NULL);
    }
    struct standing standing = standing_of(r, v);
    return text_equal(standing.state, "stored") || reply_standing(r, standing, v->photo.id);
}

bool handle_import_rehash(struct request *r, UNUSED struct err *e) {
    const struct version *v = r->state;
    bool is_intact = blob_examine(r->library->blobs, blob_of_version(v), 0) == BLOB_INTACT;
    return reply_standing(r, is_intact ? standing_of(r, v) : damaged, v->photo.id);
}
