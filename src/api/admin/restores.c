/* The routes that `restore --photo`, `--album` and `--user` call. Each acts for the account that
 * its path names. The rules are in app/maintenance/restores.h. */
#include "app/maintenance/restores.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/annotations.h"
#include "api/sharing/album_details.h"
#include "app/ingest/uploads.h"
#include "app/photos/edits.h"
#include "base/id.h"
#include "model/date.h"
#include "model/path.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"

#define VERSION_NUMBER_MAX 1000000
#define SENDER_MAX_BYTES 200

static bool find_owner(struct request *r, struct user *owner, struct err *e) {
    if (!id_is_valid(r->params[1])) return fail(e, ERR_NOT_FOUND, "That is no id.");
    return users_find_named(r->db, r->params[0], owner, e);
}

static bool check_number(int64_t number, struct err *e) {
    return (number >= 1 && number <= VERSION_NUMBER_MAX) ||
           fail(e, ERR_INVALID, "A version's number must be from 1 to %d.", VERSION_NUMBER_MAX);
}

static bool body_files(struct request *r, struct restore_comparison *c, struct err *e) {
    json_t *list = json_object_get(r->body, "versions");
    c->file_count = json_array_size(list);
    if (c->file_count == 0 || c->file_count > PAGE_MAX) {
        return fail(e, ERR_INVALID, "\"versions\" must list from 1 to %d versions.", PAGE_MAX);
    }
    c->files = ARENA_ARRAY(r->arena, struct restore_file, c->file_count);
    for (size_t i = 0; i < c->file_count; i++) {
        json_t *item = json_array_get(list, i);
        struct restore_file *file = &c->files[i];
        file->number = json_integer_value(json_object_get(item, "number"));
        file->sha256 = arena_text(r->arena, json_string_value(json_object_get(item, "sha256")));
        if (!check_number(file->number, e)) return false;
        if (!file->sha256) return fail(e, ERR_INVALID, "Each version needs its \"sha256\".");
    }
    return true;
}

bool handle_restore_read_comparison(struct request *r, struct err *e) {
    struct restore_comparison *c = REQUEST_STATE(r, struct restore_comparison);
    struct user owner;
    c->id = r->params[1];
    return find_owner(r, &owner, e) && body_text(r, "parentId", &c->parent_id, e) &&
           body_files(r, c, e) && restore_compare(r->db, &owner, c, e);
}

bool handle_restore_send_comparison(struct request *r, UNUSED struct err *e) {
    struct restore_comparison *c = r->state;
    restore_check_files(r->library->blobs, c);
    json_t *versions = json_array();
    for (const struct restore_file *file = c->files; file < c->files + c->file_count; file++) {
        bool is_current = file->found.key && file->found.number == file->found.photo.current_number;
        json_array_append_new(versions,
                              json_pack("{ss sb}", "state", restore_file_state_names[file->state],
                                        "isCurrent", is_current));
    }
    return reply_data(r, 200,
                      json_pack("{ss ss so}", "state", restore_photo_state_names[c->state],
                                "photoId", c->library_id, "versions", versions));
}

static bool query_upload(struct request *r, struct restore_upload *upload, struct err *e) {
    struct version *v = &upload->commit.upload;
    upload->photo_id = r->params[1];
    upload->parent_id = query_text(r, "parentId");
    upload->created_ms = db_now_ms(r->db);
    v->photo.guest.name = query_text(r, "sender");
    if (!query_count(r, "number", &upload->number, e) || !check_number(upload->number, e) ||
        !query_count(r, "createdAt", &upload->created_ms, e) ||
        !query_switch(r, "repair", &upload->is_repair, e) ||
        !take_sha256(r, &upload->commit.claimed_sha256, query_text(r, "sha256"), e)) {
        return false;
    }
    if (!upload->commit.claimed_sha256) return fail(e, ERR_INVALID, "?sha256= is needed.");
    if (upload->created_ms > PATH_TIME_MAX_MS) {
        return fail(e, ERR_INVALID, "?createdAt= must be a time in Unix milliseconds.");
    }
    return clean_line(r, "sender", SENDER_MAX_BYTES, &v->photo.guest.name, e) &&
           take_file_time(v, query_text(r, "modifiedAt"), e) &&
           take_filename(r, v, query_text(r, "filename"), e);
}

/* The file counts as imported, so it is kept if the scanner flags it, and a RAW file or a sidecar
 * that cannot be rendered is no failure. */
bool handle_restore_admit_file(struct request *r, struct err *e) {
    struct restore_upload *upload = REQUEST_STATE(r, struct restore_upload);
    struct version *v = &upload->commit.upload;
    struct user owner;
    if (!find_owner(r, &owner, e)) return false;
    *v = upload_new(r->arena, &owner, path_source_names[SOURCE_IMPORT], &r->cause);
    v->status = STATUS_TRANSFERRED;
    struct upload_stream_plan *plan =
        upload_stream_plan(r, v->storage_key, r->settings->max_upload_bytes);
    refuse_past_max_upload(r, &plan->too_large);
    return query_upload(r, upload, e) && limit_to_quota(r, v, e);
}

bool handle_restore_store_file(struct request *r, struct err *e) {
    return restore_commit_file(r->db, r->state, e) && reply_empty(r, 204);
}

/* An absent list is an empty one. */
static bool body_ids(struct request *r, const char *name, const char ***ids, struct err *e) {
    json_t *list = NULL;
    if (json_object_get(r->body, name) && !body_needs_ids(r, name, &list, e)) return false;
    *ids = ARENA_ARRAY(r->arena, const char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        (*ids)[i] = json_string_value(json_array_get(list, i));
    }
    return true;
}

static bool body_imported(struct request *r, struct sidecar_values *imported, struct err *e) {
    const json_t *object = json_object_get(r->body, "imported");
    const char *time = json_string_value(json_object_get(object, "takenAt"));
    if (time && !date_parse(time, &imported->time))
        return fail(e, ERR_INVALID, "The imported \"takenAt\" is no time.");
    return annotations_parse(r, object, EXCESS_REFUSE, &imported->annotations, e);
}

bool handle_restore_store_details(struct request *r, struct err *e) {
    struct restore_details details = {.snapshot_id = r->params[1]};
    struct user owner;
    struct photo_view view;
    const char *time = NULL;
    if (!find_owner(r, &owner, e) || !body_text(r, "snapshotId", &details.snapshot_id, e) ||
        !annotations_parse(r, r->body, EXCESS_REFUSE, &details.edited, e) ||
        !body_imported(r, &details.imported, e) || !body_text(r, "takenAt", &time, e) ||
        !body_switch(r, "favourite", &details.is_favourite, e) ||
        !body_switch(r, "detached", &details.is_detached, e) ||
        !body_switch(r, "trashed", &details.is_trashed, e) ||
        !body_ids(r, "albumIds", &details.album_ids, e)) {
        return false;
    }
    if (!id_is_valid(details.snapshot_id)) return fail(e, ERR_INVALID, "\"snapshotId\" is no id.");
    if (time && !date_parse(time, &details.time)) {
        return fail(e, ERR_INVALID, "\"takenAt\" must be like 2024-07-01T10:15:00+02:00.");
    }
    return photos_find(r->db, r->params[1], owner.key, &view, e) &&
           restore_apply_details(r->db, &view.current, &details, e) && reply_empty(r, 204);
}

static bool body_members(struct request *r, struct restore_album *album, struct err *e) {
    json_t *list = json_object_get(r->body, "members");
    struct restore_member *members =
        ARENA_ARRAY(r->arena, struct restore_member, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        const char *name = json_string_value(json_object_get(item, "name"));
        const char *role_name = json_string_value(json_object_get(item, "role"));
        int role = text_index(role_name, album_role_names, ALBUM_OWNER);
        if (!name || role < 0) {
            return fail(e, ERR_INVALID, "Each member needs a \"name\", and the role view or add.");
        }
        members[i] = (struct restore_member){name, (enum album_role)role};
    }
    album->members = members;
    return true;
}

bool handle_restore_store_album(struct request *r, struct err *e) {
    struct restore_album album = {.id = r->params[1]};
    struct user owner;
    if (!find_owner(r, &owner, e) ||
        !body_title(r, "title", ALBUM_TITLE_MAX_BYTES, &album.title, e) ||
        !album_details_parse(r, r->body, &album.details, e) ||
        !body_text(r, "coverId", &album.cover_id, e) || !body_members(r, &album, e) ||
        !body_ids(r, "photoIds", &album.photo_ids, e) ||
        !body_switch(r, "refill", &album.refills, e) ||
        !body_switch(r, "dryRun", &album.is_dry_run, e)) {
        return false;
    }
    if (!album.title || !*album.title) return fail(e, ERR_INVALID, "An album needs a \"title\".");
    return restore_album(r->db, &owner, &album, e) &&
           reply_data(
               r, 200,
               json_pack("{sb sI}", "isNew", album.is_new, "added", (json_int_t)album.added_count));
}
