/* The doors that take a whole file in one request. */
#include "api/handlers.h"
#include "api/intake.h"
#include "api/params.h"
#include "api/reply.h"
#include "api/views.h"
#include "app/commit.h"
#include "base/id.h"

#define FILE_TIME_MAX_MS 253402300799999LL /* the end of the year 9999 */

static bool name_upload(struct request *r, struct version *v, const char *filename, struct err *e) {
    if (!filename || !*filename) return true;
    v->filename = filename;
    return clean_line(r, "file name", FILENAME_MAX_BYTES, &v->filename, e);
}

static bool admit(struct request *r, const char *door, const char *filename, struct intake intake,
                  struct err *e) {
    struct version *v = &REQUEST_STATE(r, struct commit)->upload;
    *v = (struct version){
        .photo = {.owner_key = r->caller.user.key, .owner_id = r->caller.user.id},
        .upload_id = id_new(r->arena),
        .status = STATUS_TRANSFERRED,
        .door = door,
        .filename = "upload",
        .file_time_ms = TIME_UNKNOWN,
        .correlation_id = r->cause.correlation_id,
    };
    r->intake = ARENA_NEW(r->arena, struct intake);
    *r->intake = intake;
    r->intake->key = blob_key_of_upload(r->arena, v->upload_id);

    if (!query_count(r, "modifiedAt", &v->file_time_ms, e) || v->file_time_ms > FILE_TIME_MAX_MS) {
        return fail(e, ERR_INVALID, "?modifiedAt= must be the file's time in Unix milliseconds.");
    }
    if (v->file_time_ms == 0) v->file_time_ms = TIME_UNKNOWN; /* what phones send for "unknown" */
    int64_t size_bytes = intake_expected_bytes(r);
    return name_upload(r, v, filename, e) &&
           (size_bytes > intake.max_bytes || quota_check(r->db, r->caller.user.key, size_bytes, e));
}

bool upload_admit_post(struct request *r, struct err *e) {
    struct intake intake = {.max_bytes = r->settings->max_post_bytes, .may_be_multipart = true};
    intake.too_large = arena_printf(r->arena,
                                    "The file is larger than the %s that POST /photos takes "
                                    "(max_post). PUT /photos/upload/NAME takes up to %s.",
                                    text_of_size(intake.max_bytes).text,
                                    text_of_size(r->settings->max_upload_bytes).text);
    return admit(r, "POST /photos", query_text(r, "filename"), intake, e);
}

bool upload_admit_put(struct request *r, struct err *e) {
    struct intake intake = {.max_bytes = r->settings->max_upload_bytes};
    intake.too_large =
        arena_printf(r->arena, "The file is larger than the limit of %s (max_upload).",
                     text_of_size(intake.max_bytes).text);
    return admit(r, "PUT /photos/upload", r->params[0], intake, e);
}

bool upload_read(struct request *r, struct err *e) {
    struct commit *commit = r->state;
    const struct blob *blob = &r->intake->blob;
    commit->upload.storage_key = blob->key;
    commit->upload.size_bytes = blob->size_bytes;
    commit->upload.sha256 = blob->sha256;
    return name_upload(r, &commit->upload, r->intake->filename, e) && commit_read(r->db, commit, e);
}

bool upload_check(struct request *r, struct err *e) {
    return commit_check(r->library->blobs, r->state, e);
}

bool upload_commit(struct request *r, struct err *e) {
    struct commit *commit = r->state;
    if (!commit_write(r->db, commit, e) ||
        !reply_photo(r, commit->is_duplicate ? 200 : 202, commit->photo_id, e)) {
        return false;
    }
    json_object_update_new(json_object_get(r->reply.json, "data"),
                           json_pack("{sb sb sb}", "duplicate", commit->is_duplicate, "restored",
                                     commit->was_restored, "repaired", commit->was_repaired));
    reply_header(r, "Location", arena_printf(r->arena, "/photos/%s", commit->photo_id));
    return true;
}
