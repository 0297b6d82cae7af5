#include "app/maintenance/restores.h"

#include "app/ingest/quota.h"
#include "app/ingest/uploads.h"
#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/photos/sidecars.h"
#include "app/photos/trash.h"
#include "store/accounts/audit.h"
#include "store/accounts/users.h"
#include "store/ingest/imports.h"
#include "store/maintenance/restores.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

#define MARK_RESTORED "restored"

const char *const restore_photo_state_names[RESTORE_PHOTO_STATE_COUNT] = {
    "absent", "present", "trashed", "foreign", "rejected"};
const char *const restore_file_state_names[RESTORE_FILE_STATE_COUNT] = {"absent", "present",
                                                                        "damaged", "conflict"};

/* current->key is 0 if no account has a photo with that id. */
static bool find_by_id(struct db *db, const char *id, struct version *current, struct err *e) {
    struct photo_view view;
    *current = (struct version){0};
    if (!photos_find(db, id, ANY_OWNER, &view, e)) return e->code == ERR_NOT_FOUND;
    *current = view.current;
    return true;
}

/* Finds the photo under another id, which it has if its owner uploaded it again. */
static bool find_by_bytes(struct db *db, const struct user *owner,
                          const struct restore_comparison *c, struct version *current,
                          struct err *e) {
    const char *sha256 = c->files[0].sha256;
    if (!c->parent_id) {
        struct version wanted = {.photo.owner_key = owner->key, .sha256 = sha256};
        if (!allow_missing(versions_find_duplicate(db, &wanted, current, e), e)) return false;
        if (current->photo.parent_key) *current = (struct version){0};
        return true;
    }

    int64_t key = 0;
    struct photo_view view = {0};
    if (!allow_missing(restores_find_companion(db, c->parent_id, sha256, &key, e), e)) return false;
    if (key && !photos_find_key(db, key, &view, e)) return false;
    *current = view.current;
    return true;
}

/* Finds the file among the library's versions, or else decides whether it may be added. A version
 * with a higher number than the current one would become current. That is allowed only if the
 * snapshot has the library's current version too; otherwise the photo has changed since. */
static void compare_file(struct restore_file *file, const struct version_list *versions,
                         const struct version *current, bool is_current_known) {
    bool is_number_taken = false;
    for (const struct version *v = versions->items; v < versions->items + versions->count; v++) {
        is_number_taken |= v->number == file->number;
        bool is_same = v->storage_key && text_equal(v->sha256, file->sha256);
        if (is_same && (!file->found.key || v->number == file->number)) file->found = *v;
    }
    if (file->found.key) {
        file->state = RESTORE_FILE_PRESENT;
    } else if (is_number_taken || (file->number > current->number && !is_current_known)) {
        file->state = RESTORE_FILE_CONFLICT;
    }
}

bool restore_compare(struct db *db, const struct user *owner, struct restore_comparison *c,
                     struct err *e) {
    struct version current;
    if (!find_by_id(db, c->id, &current, e)) return false;

    /* A photo with several versions is restored separately even if it was uploaded again, since the
     * numbers of its earlier versions would not be free in the new photo. */
    bool may_match_bytes = !current.key && c->file_count == 1;
    if (may_match_bytes && !find_by_bytes(db, owner, c, &current, e)) return false;

    c->library_id = current.key ? current.photo.id : c->id;
    if (!current.key) {
        c->state = RESTORE_PHOTO_ABSENT;
        return true;
    }
    c->state = current.photo.deleted_ms ? RESTORE_PHOTO_TRASHED : RESTORE_PHOTO_PRESENT;
    if (status_is_final(current.status)) c->state = RESTORE_PHOTO_REJECTED;
    if (current.photo.owner_key != owner->key) c->state = RESTORE_PHOTO_FOREIGN;

    struct version_list versions;
    if (!versions_list_of_photo(db, current.photo.key, &versions, e)) return false;
    bool is_current_known = false;
    for (size_t i = 0; i < c->file_count; i++) {
        is_current_known |=
            c->files[i].number == current.number && text_equal(c->files[i].sha256, current.sha256);
    }
    for (size_t i = 0; i < c->file_count; i++) {
        compare_file(&c->files[i], &versions, &current, is_current_known);
    }
    return true;
}

void restore_check_files(struct blobs *blobs, struct restore_comparison *c) {
    for (struct restore_file *file = c->files; file < c->files + c->file_count; file++) {
        const struct version *v = &file->found;
        /* A file that waits for its scan may have left quarantine since its row was read. */
        if (!v->key || v->status == STATUS_SCANNING || status_is_open(v->status)) continue;
        if (v->reason == REASON_PAYLOAD_MISSING ||
            blob_examine(blobs, blob_of_version(v), 0) != BLOB_INTACT) {
            file->state = RESTORE_FILE_DAMAGED;
        }
    }
}

/* The snapshot may come from a release that paired files by their names alone. So the reconciler
 * checks the pair once both files have been read, and until then a purge spares the companion. */
static bool pair_unchecked(struct db *db, struct photo *companion, int64_t picture_key,
                           struct err *e) {
    return photos_stack(db, companion, picture_key, ROLE_COMPANION, e) &&
           photos_set_pairing(db, companion, PAIRING_UNCHECKED, e);
}

static bool insert_photo(struct db *db, struct restore_upload *upload, struct err *e) {
    struct version *v = &upload->commit.upload;
    bool is_new = false;
    v->upload_id = upload->photo_id; /* a new photo takes the id of its first upload */
    if (!versions_insert(db, v, e) || !restores_renumber(db, v, upload->number, e) ||
        !restores_backdate_photo(db, v, upload->created_ms, e) ||
        !imports_mark(db, v->photo.key, MARK_RESTORED, &is_new, e) ||
        !audit_add(db, "photo.recover", v->photo.id, NULL, e)) {
        return false;
    }
    if (!upload->parent_id) return true;

    struct photo_view parent;
    if (!photos_find(db, upload->parent_id, v->photo.owner_key, &parent, e)) return false;
    bool may_be_parent = !parent.current.photo.parent_key;
    return !may_be_parent || pair_unchecked(db, &v->photo, parent.current.photo.key, e);
}

static bool insert_version(struct db *db, struct restore_upload *upload,
                           const struct version *current, struct err *e) {
    struct version *v = &upload->commit.upload;
    struct version taken;
    if (current->photo.owner_key != v->photo.owner_key) return photos_fail_missing(e);
    if (versions_find_numbered(db, current->photo.key, upload->number, &taken, e)) {
        return fail(e, ERR_CONFLICT, "The photo has a version of that number already.");
    }
    if (e->code != ERR_NOT_FOUND) return false;
    v->photo = current->photo;
    return upload_insert(db, v, e) && restores_renumber(db, v, upload->number, e);
}

bool restore_commit_file(struct db *db, struct restore_upload *upload, struct err *e) {
    struct commit *commit = &upload->commit;
    struct version *v = &commit->upload;
    if (!text_equal(v->sha256, commit->claimed_sha256)) {
        return fail(e, ERR_CHECKSUM, "The file's bytes do not have the hash that is on record.");
    }
    if (upload->is_repair) return commit_write(db, commit, e);

    struct version current;
    if (!find_by_id(db, upload->photo_id, &current, e) || !quota_check(db, v, e)) return false;
    bool is_inserted =
        current.key ? insert_version(db, upload, &current, e) : insert_photo(db, upload, e);
    commit->is_distinct = true;
    return is_inserted && history_add(db, v->key, "transferred", "from a backup", e) &&
           commit_write(db, commit, e);
}

/* A companion that its owner adds to an album becomes a photo of its own. An import adds both
 * halves of a pair without that effect, and these are the marks by which it is recognised. */
static bool mark_as_imported(struct db *db, const struct album *album, const struct photo *photo,
                             struct err *e) {
    bool is_new = false;
    const char *mark = arena_printf(db_arena(db), "album %s", album->title);
    return imports_keep_album(db, album->key, album->title, e) &&
           imports_mark(db, photo->key, mark, &is_new, e);
}

/* *is_added stays false if the album has the photo, or if the photo's owner may not add to it. */
static bool add_to_album(struct db *db, const char *album_id, const struct photo *photo,
                         bool is_dry_run, bool *is_added, struct err *e) {
    struct album album;
    bool has_photo = false;
    if (!albums_find(db, album_id, photo->owner_key, &album, e)) return e->code == ERR_NOT_FOUND;
    if (!restores_album_has(db, album.key, photo->key, &has_photo, e)) return false;
    *is_added = !has_photo && album.role >= ALBUM_ADD;
    if (!*is_added || is_dry_run) return true;
    if (photo->role == ROLE_COMPANION && !mark_as_imported(db, &album, photo, e)) return false;
    return albums_add_photo(db, album.key, photo->key, e);
}

/* Any edit separates a companion from its picture. But these edits are old ones, which the two may
 * share, so they are paired again afterwards, and the reconciler's check of the pair decides. */
static bool fill_in_details(struct db *db, struct version *current, const struct restore_details *d,
                            struct err *e) {
    struct photo *photo = &current->photo;
    if (d->is_detached && !companion_keep_apart(db, current, e)) return false;
    int64_t picture_key = photo->role == ROLE_COMPANION ? photo->parent_key : 0;
    if (picture_key && !photos_stack(db, photo, 0, ROLE_NONE, e)) return false;
    struct annotations edited = annotations_over(photo->edited, d->edited);
    if (!edit_annotations(db, current, &edited, e)) return false;
    if (!sidecar_restore(db, current, &d->imported, e)) return false;
    /* Earlier releases took any year, such as 198. Such an edit has no effect, and is left out. */
    bool has_date = date_is_in_range(&d->time);
    if (has_date && !photo->edited_time.known && !edit_time(db, current, d->time, e)) return false;
    if (d->is_favourite && !edit_favourite(db, current, true, e)) return false;
    if (picture_key && !pair_unchecked(db, photo, picture_key, e)) return false;
    for (const char **album_id = d->album_ids; *album_id; album_id++) {
        bool is_added = false;
        if (!add_to_album(db, *album_id, photo, false, &is_added, e)) return false;
    }
    return true;
}

bool restore_apply_details(struct db *db, struct version *current,
                           const struct restore_details *details, struct err *e) {
    const struct photo *photo = &current->photo;
    if (!details->is_trashed && !trash_restore(db, current, e)) return false;

    bool was_restored = false;
    bool is_same_photo = text_equal(photo->id, details->snapshot_id);
    if (!imports_has_mark(db, photo->key, MARK_RESTORED, &was_restored, e)) return false;
    if (is_same_photo && !was_restored) return true;

    bool is_first_time = false;
    const char *mark = arena_printf(db_arena(db), "details of %s", details->snapshot_id);
    if (!imports_mark(db, photo->key, mark, &is_first_time, e)) return false;
    if (!is_first_time) return true;
    if (!fill_in_details(db, current, details, e)) return false;

    bool goes_to_trash = details->is_trashed && is_same_photo;
    return !goes_to_trash || trash_put(db, current, e);
}

static bool create_album(struct db *db, const struct user *owner,
                         const struct restore_album *wanted, struct err *e) {
    struct album album = {
        .owner_key = owner->key, .title = wanted->title, .details = wanted->details};
    struct version cover = {0};
    if (!album_create(db, &album, e) || !restores_set_album_id(db, &album, wanted->id, e))
        return false;
    if (wanted->cover_id && !find_by_id(db, wanted->cover_id, &cover, e)) return false;
    album.cover_key = cover.photo.key;

    for (const struct restore_member *member = wanted->members; member->name; member++) {
        struct user user = {0};
        if (!allow_missing(users_find_named(db, member->name, &user, e), e)) return false;
        if (!user.key || user.key == owner->key) continue;
        if (!albums_set_member(db, &album, user.key, member->role, e)) return false;
    }
    return albums_save(db, &album, e) && audit_add(db, "album.recover", album.id, NULL, e);
}

bool restore_album(struct db *db, const struct user *owner, struct restore_album *wanted,
                   struct err *e) {
    struct album album;
    if (!allow_missing(restores_find_album(db, wanted->id, &album, e), e)) return false;
    wanted->is_new = !album.key;
    if (wanted->is_new && wanted->is_dry_run) return true;
    if (wanted->is_new && !create_album(db, owner, wanted, e)) return false;
    if (!wanted->is_new && !wanted->refills) return true;

    for (const char **id = wanted->photo_ids; *id; id++) {
        struct version current;
        bool is_added = false;
        if (!find_by_id(db, *id, &current, e)) return false;
        if (!current.key) continue;
        if (!add_to_album(db, wanted->id, &current.photo, wanted->is_dry_run, &is_added, e))
            return false;
        wanted->added_count += is_added;
    }
    return true;
}
