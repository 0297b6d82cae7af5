/* Resumable uploads by the tus 1.0 protocol. The POST that creates an upload is treated as its
 * first part, perhaps an empty one, so POST and PATCH share their later steps. An offset is
 * acknowledged only once the bytes are synced and recorded. The last part commits the upload. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/router.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "app/ingest/commit.h"
#include "app/ingest/quota.h"
#include "app/ingest/upload_pairing.h"
#include "app/ingest/uploads.h"
#include "base/clock.h"
#include "http/fields.h"
#include "http/tus_fields.h"
#include "store/photos/versions.h"

#define TUS_VERSION "1.0.0"

struct part {
    struct commit commit;
    const char *replaces;
};

static void reply_number(struct request *r, const char *name, int64_t number) {
    reply_header(r, name, arena_printf(r->arena, "%lld", (long long)number));
}

/* The header is added to the exchange and not to the reply, so that error answers carry it too. */
bool handle_tus_check_version(struct request *r, struct err *e) {
    http_add_header(r->http, "Tus-Resumable", TUS_VERSION);
    if (text_equal(http_header(r->http, "Tus-Resumable"), TUS_VERSION)) return true;
    http_add_header(r->http, "Tus-Version", TUS_VERSION);
    return fail(e, ERR_PRECONDITION, "Send the header \"Tus-Resumable: " TUS_VERSION "\".");
}

bool handle_tus_options(struct request *r, UNUSED struct err *e) {
    reply_header(r, "Tus-Resumable", TUS_VERSION);
    reply_header(r, "Tus-Version", TUS_VERSION);
    reply_header(r, "Tus-Extension",
                 "creation,creation-with-upload,checksum,expiration,termination");
    reply_header(r, "Tus-Checksum-Algorithm", "sha1,sha256,md5");
    reply_number(r, "Tus-Max-Size", r->settings->max_upload_bytes);
    return reply_empty(r, 204);
}

static bool header_count(struct request *r, const char *name, int64_t *count, struct err *e) {
    return text_to_count(http_header(r->http, name), count) ||
           fail(e, ERR_INVALID, "Send %s, as a number of bytes.", name);
}

static bool check_media_type(struct request *r, struct err *e) {
    return http_is_media_type(http_header(r->http, "Content-Type"),
                              "application/offset+octet-stream") ||
           fail(e, ERR_MEDIA_TYPE, "Send the bytes as application/offset+octet-stream.");
}

static bool plan_part(struct request *r, const struct version *v, struct err *e) {
    struct upload_stream_plan *plan =
        upload_stream_plan(r, v->storage_key, v->size_bytes - v->received_bytes);
    plan->is_part = true;
    plan->kept_bytes = v->received_bytes;
    plan->whole_bytes = v->size_bytes;
    err_set(&plan->too_large, ERR_TOO_LARGE, "The body goes past the Upload-Length of %lld.",
            (long long)v->size_bytes);

    /* The bytes of a body that is cut off are kept, with two exceptions. After a creation the
     * client has no address to resume at, and a checksum cannot be verified for half a body. */
    const char *checksum = http_header(r->http, "Upload-Checksum");
    plan->keeps_what_came = v->key && !checksum;
    if (!checksum) return true;

    const char *algorithm = NULL;
    int kind = 0;
    bool ok =
        tus_checksum_parse(r->arena, checksum, &algorithm, &plan->checksum, e) &&
        choose(r, "checksum's algorithm", algorithm, digest_names, DIGEST_KIND_COUNT, &kind, e);
    plan->checksum_kind = (enum digest_kind)kind;
    return ok;
}

/* Uppy sends "null" for a file that was picked without a folder. */
static bool take_path(struct request *r, struct commit *commit, struct err *e) {
    const struct version *v = &commit->upload;
    const char *path = NULL;
    return tus_metadata_value(r->arena, v->tus_metadata, "relativePath", &path, e) &&
           upload_take_path(r->arena, commit, text_equal(path, "null") ? v->filename : path, e);
}

/* The key `filetype` is ignored: it is only a browser's guess from the name, and a wrong guess must
 * not get the file rejected. */
static bool parse_metadata(struct request *r, struct part *part, struct err *e) {
    enum { FILENAME, NAME, MODIFIED_AT, SHA256, REPLACES };
    static const char *const keys[] = {"filename", "name", "modifiedAt", "sha256", "replaces"};
    const char *values[COUNT(keys)];
    struct version *v = &part->commit.upload;
    const char *header = http_header(r->http, "Upload-Metadata");
    for (size_t i = 0; i < COUNT(keys); i++) {
        if (!tus_metadata_value(r->arena, header, keys[i], &values[i], e)) return false;
    }
    v->tus_metadata = header && *header ? text_repair(r->arena, header, SIZE_MAX) : NULL;
    part->replaces = values[REPLACES] && *values[REPLACES] ? values[REPLACES] : NULL;
    return take_filename(r, v, values[values[FILENAME] ? FILENAME : NAME], e) &&
           take_file_time(v, values[MODIFIED_AT], e) &&
           take_sha256(r, &v->declared_sha256, values[SHA256], e) && take_path(r, &part->commit, e);
}

/* A creation needs the right Content-Type only if it has a body. A chunked body may turn out to be
 * empty, so the wrong type is refused at the first byte. */
static bool plan_first_part(struct request *r, const struct version *v, struct err *e) {
    if (!plan_part(r, v, e)) return false;
    struct upload_stream_plan *plan = &r->upload_stream->plan;
    if (!check_media_type(r, &plan->too_large)) plan->max_bytes = 0;
    return true;
}

bool handle_tus_admit_creation(struct request *r, struct err *e) {
    struct part *part = REQUEST_STATE(r, struct part);
    struct version *v = &part->commit.upload;
    *v = new_upload(r, "tus");
    if (http_header(r->http, "Upload-Concat")) { /* each piece would become a photo */
        return fail(e, ERR_INVALID, "There is no concatenation here. Send the file as one upload.");
    }
    return header_count(r, "Upload-Length", &v->size_bytes, e) && parse_metadata(r, part, e) &&
           check_reservation(r, v, part->replaces, e) && plan_first_part(r, v, e);
}

static bool find_live(struct request *r, struct version *v, struct err *e) {
    return find_upload(r, v, e) && upload_check_live(r->db, r->settings, v, e);
}

static bool reply_offset(struct request *r, int status, const struct version *v) {
    int64_t expires_ms = db_wall_of(r->db, v->active_steady_ms + r->settings->upload_expiry_ms);
    reply_header(r, "Upload-Expires", clock_http_date(expires_ms).text);
    reply_number(r, "Upload-Offset", v->received_bytes);
    return reply_empty(r, status);
}

bool handle_tus_admit_part(struct request *r, struct err *e) {
    struct version *v = &REQUEST_STATE(r, struct part)->commit.upload;
    int64_t offset = 0;
    if (!find_live(r, v, e) || !check_media_type(r, e) ||
        !header_count(r, "Upload-Offset", &offset, e))
        return false;
    if (offset != v->received_bytes) {
        return fail(e, ERR_CONFLICT, "The upload is at offset %lld, not %lld. Go on from there.",
                    (long long)v->received_bytes, (long long)offset);
    }
    if (v->status != STATUS_UPLOADING) {
        return r->http->body_bytes == 0 ? reply_offset(r, 204, v)
                                        : fail(e, ERR_CONFLICT, "This upload has all its bytes.");
    }
    r->lock_request = (struct lock_request){v->upload_id, LOCK_PREEMPT};
    return quota_check_remainder(r->db, v, e) && plan_part(r, v, e);
}

bool handle_tus_read(struct request *r, struct err *e) {
    struct part *part = r->state;
    part->commit.upload.sha256 = r->upload_stream->blob.sha256;
    if (!r->upload_stream->blob.sha256) return true;
    return take_path(r, &part->commit, e) && commit_read(r->db, &part->commit, e);
}

bool handle_tus_check(struct request *r, struct err *e) {
    struct part *part = r->state;
    return commit_check(r->library->blobs, &part->commit, e);
}

static bool record_part(struct request *r, int status, struct err *e) {
    struct commit *commit = &((struct part *)r->state)->commit;
    struct version *v = &commit->upload;
    if (!upload_record_bytes(r->db, v, r->upload_stream->blob, e)) return false;
    if (v->status == STATUS_TRANSFERRED && !upload_commit(r->db, commit, e)) return false;
    return v->reason == REASON_CHECKSUM_MISMATCH ? reply_checksum_mismatch(r, v)
                                                 : reply_offset(r, status, v);
}

bool handle_tus_create(struct request *r, struct err *e) {
    struct part *part = r->state;
    struct version *v = &part->commit.upload;
    reply_header(r, "Location",
                 arena_printf(r->arena, "%s/tus/%s", router_prefix(r), v->upload_id));
    return upload_reserve(r->db, r->settings, v, part->replaces, e) && record_part(r, 201, e);
}

bool handle_tus_append(struct request *r, struct err *e) {
    struct version *v = &((struct part *)r->state)->commit.upload;
    return versions_find(r->db, v->key, v, e) && upload_check_not_abandoned(v, e) &&
           record_part(r, 204, e);
}

/* A PATCH whose connection has died unnoticed is ended first, so that the offset in the answer
 * includes the bytes that it delivered. */
bool handle_tus_admit_head(struct request *r, struct err *e) {
    struct version v;
    if (!find_upload(r, &v, e)) return false;
    if (v.status == STATUS_UPLOADING)
        r->lock_request = (struct lock_request){v.upload_id, LOCK_PREEMPT_STALLED};
    return true;
}

/* Lost bytes are reported here, because clients start over only when a HEAD fails. They would
 * repeat a refused PATCH for ever. */
bool handle_tus_head(struct request *r, struct err *e) {
    struct version v;
    if (!find_live(r, &v, e) || !upload_check_resumable(r->library->blobs, &v, e)) return false;
    reply_number(r, "Upload-Length", v.size_bytes);
    if (v.tus_metadata) reply_header(r, "Upload-Metadata", v.tus_metadata);
    return reply_offset(r, 200, &v);
}

bool handle_tus_terminate(struct request *r, struct err *e) {
    struct version v;
    return find_live(r, &v, e) && upload_terminate(r->db, &v, e) && reply_empty(r, 204);
}
