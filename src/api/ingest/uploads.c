/* The routes that take a whole file in one request. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/router.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/views.h"
#include "app/ingest/commit.h"
#include "app/ingest/path_ingest.h"
#include "app/ingest/upload_pairing.h"

static struct upload_stream_plan *plan_upload(struct request *r, const char *source,
                                              int64_t max_bytes) {
    struct version *v = &REQUEST_STATE(r, struct commit)->upload;
    *v = new_upload(r, source);
    v->status = STATUS_TRANSFERRED;
    return upload_stream_plan(r, v->storage_key, max_bytes);
}

static bool admit(struct request *r, const char *filename, struct err *e) {
    struct commit *commit = r->state;
    struct version *v = &commit->upload;
    if (!upload_take_path(r->arena, commit, query_text(r, "path"), e)) return false;
    if (commit->path.name) v->filename = name_for_photo(r->arena, commit->path.name);
    if (!take_file_time(v, query_text(r, "modifiedAt"), e) || !take_filename(r, v, filename, e))
        return false;
    return r->is_repeat || limit_to_quota(r, v, e);
}

bool handle_upload_admit_post(struct request *r, struct err *e) {
    struct upload_stream_plan *plan = plan_upload(r, "POST /photos", r->settings->max_post_bytes);
    plan->may_be_multipart = true;
    err_set(&plan->too_large, ERR_TOO_LARGE,
            "The file is larger than the %s that POST /photos takes (max_post). "
            "PUT /photos/upload/NAME and /tus/ take up to %s.",
            text_of_size(plan->max_bytes).text, text_of_size(r->settings->max_upload_bytes).text);
    return admit(r, query_text(r, "filename"), e);
}

bool handle_upload_admit_put(struct request *r, struct err *e) {
    struct upload_stream_plan *plan =
        plan_upload(r, "PUT /photos/upload", r->settings->max_upload_bytes);
    refuse_past_max_upload(r, &plan->too_large);
    return admit(r, r->params[0], e);
}

bool handle_upload_read(struct request *r, struct err *e) {
    struct commit *commit = r->state;
    struct version *v = &commit->upload;
    v->size_bytes = v->received_bytes = r->upload_stream->blob.size_bytes;
    v->sha256 = r->upload_stream->blob.sha256;
    return take_filename(r, v, r->upload_stream->filename, e) && commit_read(r->db, commit, e);
}

bool handle_upload_check(struct request *r, struct err *e) {
    return commit_check(r->library->blobs, r->state, e);
}

bool handle_upload_commit(struct request *r, struct err *e) {
    struct commit *commit = r->state;
    if (!upload_commit(r->db, commit, e)) return false;
    const char *duplicate_id = commit->upload.duplicate_of;
    const char *id = duplicate_id ? duplicate_id : commit->upload.photo.id;
    if (!reply_photo(r, duplicate_id ? 200 : 202, id, e)) return false;

    reply_extend(r, json_pack("{sb sb sb}", "duplicate", duplicate_id != NULL, "restored",
                              commit->was_restored, "repaired", commit->was_repaired));
    reply_header(r, "Location", arena_printf(r->arena, "%s/photos/%s", router_prefix(r), id));
    return true;
}

/* These two serve WebDAV and imports, whose r->state is a struct path_ingest. */
bool handle_path_upload_read(struct request *r, struct err *e) {
    return path_ingest_read(r->db, r->state, r->upload_stream->blob, e);
}

bool handle_path_upload_check(struct request *r, struct err *e) {
    return commit_check(r->library->blobs, &((struct path_ingest *)r->state)->commit, e);
}
