#include "cmd/backup/restore_photo.h"

#include <unistd.h>

#include "http/fields.h"
#include "store/maintenance/snapshot_items.h"

/* A photo or a companion that is being sent to the library. */
struct transfer {
    json_t *photo;         /* as snapshot_photo_to_json gives it */
    const char *parent_id; /* in the library; NULL unless it is a companion */
    json_t *comparison;    /* the library's answer; NULL for an account that is not there yet */
    const char *library_id;
    bool is_in_library;
};

static bool has_state(const json_t *answer, const char *state) {
    const char *found = field_text(answer, "state");
    return text_equal(found ? found : "absent", state);
}

static json_t *version_at(const json_t *photo, size_t position) {
    return json_array_get(json_object_get(photo, "versions"), position);
}

static void leave_out(struct photo_restorer *r, const struct transfer *t, size_t position,
                      const char *problem) {
    json_array_append_new(
        r->left_out, json_pack("{ss? ss? so}", "photoId", field_text(t->photo, "id"), "filename",
                               field_text(version_at(t->photo, position), "filename"), "problem",
                               client_text(r->cli, problem)));
}

static const char *route_of(struct photo_restorer *r, const struct transfer *t, const char *id) {
    const char *account = client_path(r->cli, "/admin/restores/", field_text(t->photo, "owner"));
    return client_path(r->cli, arena_printf(&r->cli->arena, "%s/photos/", account), id);
}

/* The hashes are validated, because they become paths and someone may have tampered with the
 * backup. */
static bool load(struct photo_restorer *r, const char *id, struct transfer *t, struct err *e) {
    if (!snapshot_photo_to_json(r->selection->db, id, &t->photo, e)) return false;
    size_t count = json_array_size(json_object_get(t->photo, "versions"));
    bool is_valid = count > 0 && field_text(t->photo, "id") && field_text(t->photo, "owner");
    for (size_t i = 0; is_valid && i < count; i++) {
        const json_t *version = version_at(t->photo, i);
        is_valid = text_is_hex(field_text(version, "sha256"), SHA256_DIGITS) &&
                   field_text(version, "filename");
    }
    return is_valid || fail(e, ERR_CHECKSUM, "the snapshot has a damaged record of photo %s", id);
}

static bool compare(struct photo_restorer *r, struct transfer *t, struct err *e) {
    t->library_id = field_text(t->photo, "id");
    json_t *versions = json_array();
    for (size_t i = 0; version_at(t->photo, i); i++) {
        const json_t *version = version_at(t->photo, i);
        json_array_append_new(versions,
                              json_pack("{sI ss}", "number", field_number(version, "number"),
                                        "sha256", field_text(version, "sha256")));
    }
    json_t *body = json_pack("{ss* so}", "parentId", t->parent_id, "versions", versions);
    if (!client_call(r->cli, "POST", route_of(r, t, t->library_id), body, &t->comparison, e))
        return false;
    t->library_id = field_text(t->comparison, "photoId");
    t->is_in_library = has_state(t->comparison, "present") || has_state(t->comparison, "trashed");
    return true;
}

static bool read_file(void *context, void *bytes, size_t *size, struct err *e) {
    ssize_t count = read(*(int *)context, bytes, *size);
    if (count < 0) return fail_errno(e, "cannot read the backup");
    *size = (size_t)count;
    return true;
}

static const char *upload_route(struct photo_restorer *r, const struct transfer *t,
                                const json_t *version, bool is_repair) {
    struct arena *a = &r->cli->arena;
    const char *sender = field_text(t->photo, "sender");
    return arena_printf(a,
                        "%s/file?number=%lld&sha256=%s&filename=%s&modifiedAt=%lld&createdAt=%lld"
                        "&parentId=%s&sender=%s&repair=%s",
                        route_of(r, t, t->library_id), field_number(version, "number"),
                        field_text(version, "sha256"),
                        http_encode(a, field_text(version, "filename")),
                        LARGER(field_number(version, "modifiedAt"), 0),
                        LARGER(field_number(t->photo, "createdAt"), 0),
                        http_encode(a, t->parent_id ? t->parent_id : ""),
                        http_encode(a, sender ? sender : ""), is_repair ? "true" : "false");
}

static bool upload(struct photo_restorer *r, const char *route, const char *path, struct err *e) {
    int fd = -1;
    json_t *answer = NULL;
    if (!file_open(path, &fd, e)) return false;
    bool ok =
        client_upload(r->cli, route, (struct source){read_file, &fd, file_size(path)}, &answer, e);
    close(fd);
    return ok;
}

/* Why a version that the library lacks cannot be sent, or NULL. */
static const char *reason_not_to_send(const json_t *version, const json_t *found) {
    if (json_is_true(json_object_get(version, "blocked"))) return "it was blocked as malware";
    if (has_state(found, "conflict")) return "the library has another version in its place";
    if (has_state(found, "damaged") && !json_is_true(json_object_get(found, "isCurrent"))) {
        return "it is an earlier version, and damaged in the library; copy it back by hand";
    }
    return NULL;
}

static bool send_version(struct photo_restorer *r, struct transfer *t, size_t position,
                         struct err *e) {
    const json_t *version = version_at(t->photo, position);
    const json_t *found = version_at(t->comparison, position);
    if (has_state(found, "present")) return true;

    const char *sha256 = field_text(version, "sha256");
    const char *path = repo_file(&r->cli->arena, r->selection->repo, sha256);
    const char *reason = reason_not_to_send(version, found);
    struct err damage;
    if (!reason && !file_check(path, sha256, &damage)) reason = damage.text;
    if (!reason && !r->is_dry_run &&
        !upload(r, upload_route(r, t, version, has_state(found, "damaged")), path, e)) {
        if (e->code != ERR_TOO_LARGE) return false;
        reason = e->text;
    }
    if (reason) {
        leave_out(r, t, position, reason);
        return true;
    }
    t->is_in_library = true;
    r->files++;
    r->size_bytes += field_number(version, "size");
    return true;
}

/* The current version goes first, and makes the photo. If it cannot be sent, the next one makes
 * the photo, since an earlier version is better than none. */
static bool send_versions(struct photo_restorer *r, struct transfer *t, struct err *e) {
    t->library_id = field_text(t->photo, "id");
    if (!r->is_new_account && !compare(r, t, e)) return false;
    if (has_state(t->comparison, "foreign")) {
        leave_out(r, t, 0, "it now belongs to another account");
        return true;
    }
    if (has_state(t->comparison, "rejected")) {
        leave_out(r, t, 0, "the library has rejected it; see `sleetgarden explain`");
        return true;
    }
    bool ok = true;
    for (size_t i = 0; ok && version_at(t->photo, i); i++) ok = send_version(r, t, i, e);
    return ok;
}

/* Only the restore of a whole account puts photos back into the trash. A user who names one photo
 * wants to see it. */
static bool belongs_in_trash(const struct photo_restorer *r, const struct transfer *t) {
    return r->selection->kind == SELECT_ACCOUNT &&
           json_is_true(json_object_get(t->photo, "trashed"));
}

static bool send_details(struct photo_restorer *r, const struct transfer *t, struct err *e) {
    if (r->is_dry_run || !t->is_in_library) return true;
    json_t *body = json_pack("{ss sb}", "snapshotId", field_text(t->photo, "id"), "trashed",
                             belongs_in_trash(r, t));
    static const char *const fields[] = {"title",    "caption",  "tags",    "people",    "rating",
                                         "archived", "place",    "takenAt", "favourite", "imported",
                                         "detached", "albumIds", "rotation"};
    for (size_t i = 0; i < COUNT(fields); i++) {
        json_object_set(body, fields[i], json_object_get(t->photo, fields[i]));
    }
    json_t *answer = NULL;
    return client_call(r->cli, "PATCH", route_of(r, t, t->library_id), body, &answer, e);
}

/* All files go before any details, so that a picture that belongs in the trash takes its
 * companions along, and later brings them out again. */
static bool send_with_companions(struct photo_restorer *r, struct transfer *picture,
                                 struct err *e) {
    const json_t *ids = json_object_get(picture->photo, "companionIds");
    size_t count = json_array_size(ids);
    struct transfer *companions = ARENA_ARRAY(&r->cli->arena, struct transfer, count);
    bool ok = send_versions(r, picture, e);
    bool is_foreign = has_state(picture->comparison, "foreign");
    for (size_t i = 0; ok && !is_foreign && i < count; i++) {
        companions[i].parent_id = picture->is_in_library ? picture->library_id : NULL;
        ok = load(r, json_string_value(json_array_get(ids, i)), &companions[i], e) &&
             send_versions(r, &companions[i], e);
    }
    ok = ok && send_details(r, picture, e);
    for (size_t i = 0; i < count; i++) {
        ok = ok && send_details(r, &companions[i], e);
        json_decref(companions[i].photo);
    }
    return ok;
}

bool restore_photo(struct photo_restorer *r, const json_t *item, const char **library_id,
                   struct err *e) {
    struct transfer t = {0};
    json_int_t files_before = r->files;
    bool ok = load(r, field_text(item, "id"), &t, e) && send_with_companions(r, &t, e);
    *library_id = NULL;
    if (ok && t.is_in_library) {
        *library_id = arena_text(&r->cli->arena, t.library_id);
        if (r->files > files_before) {
            r->restored++;
        } else if (has_state(t.comparison, "trashed") && !belongs_in_trash(r, &t)) {
            r->untrashed++;
        } else {
            r->present++;
        }
    }
    json_decref(t.photo);
    return ok;
}

bool restore_find_photo(struct photo_restorer *r, const json_t *item, const char **library_id,
                        struct err *e) {
    struct transfer t = {0};
    bool ok = load(r, field_text(item, "id"), &t, e);
    if (ok && !compare(r, &t, e)) ok = e->code == ERR_NOT_FOUND; /* the account is gone */
    bool is_present = ok && has_state(t.comparison, "present");
    *library_id = is_present ? arena_text(&r->cli->arena, t.library_id) : NULL;
    r->present += is_present;
    if (ok && !is_present) {
        leave_out(r, &t, 0,
                  arena_printf(&r->cli->arena,
                               "it is %s's, and was deleted; --photo brings it back if they wish",
                               field_text(t.photo, "owner")));
    }
    json_decref(t.photo);
    return ok;
}
