#include "api/ingest/new_upload.h"

#include <string.h>

#include "api/core/params.h"
#include "api/core/problem.h"
#include "api/ingest/upload_stream.h"
#include "app/ingest/quota.h"
#include "app/ingest/uploads.h"
#include "model/path.h"

#define TYPE_MAX_BYTES 100

struct version new_upload(struct request *r, const char *source) {
    struct version v = upload_new(r->arena, &r->caller.user, source, &r->cause);
    v.photo.guest = r->caller.viewer.guest;
    return v;
}

bool take_filename(struct request *r, struct version *v, const char *text, struct err *e) {
    if (!text || !*text) return true;
    v->filename = text;
    return clean_line(r, "file name", FILENAME_MAX_BYTES, &v->filename, e);
}

bool take_file_time(struct version *v, const char *text, struct err *e) {
    if (!text || !*text) return true;
    if (!text_to_count(text, &v->file_time_ms) || v->file_time_ms > PATH_TIME_MAX_MS) {
        return fail(e, ERR_INVALID, "modifiedAt must be the file's time in Unix milliseconds.");
    }
    if (v->file_time_ms == 0) v->file_time_ms = TIME_UNKNOWN; /* what phones send for "unknown" */
    return true;
}

bool take_declared_type(struct request *r, struct version *v, const char *text, struct err *e) {
    if (!text || !*text) return true;
    char *type = text_lower(text_trim(arena_copy(r->arena, text, strcspn(text, ";"))));
    const char *slash = strchr(type, '/');
    if (!slash || slash == type || !slash[1] || strlen(type) > TYPE_MAX_BYTES ||
        type[strspn(type, "abcdefghijklmnopqrstuvwxyz0123456789/.+-_")]) {
        return fail(e, ERR_INVALID, "\"contentType\" must be a media type, like image/jpeg.");
    }
    if (!text_equal(type, "application/octet-stream")) v->declared_type = type;
    return true;
}

bool take_sha256(struct request *r, const char **sha256, const char *text, struct err *e) {
    if (!text || !*text) return true;
    *sha256 = text_lower(arena_text(r->arena, text));
    return text_is_hex(*sha256, SHA256_DIGITS) ||
           fail(e, ERR_INVALID, "sha256 must be %d hexadecimal digits.", SHA256_DIGITS);
}

void refuse_past_max_upload(const struct request *r, struct err *e) {
    upload_refuse_size(r->settings, e);
}

bool check_reservation(struct request *r, struct version *v, const char *replaces, struct err *e) {
    return r->is_repeat ||
           upload_check_reservation(r->db, r->library->blobs, r->settings, v, replaces, e);
}

void follow_upload(struct request *r, const struct version *v) {
    if (!http_header(r->http, "X-Correlation-Id")) r->cause.correlation_id = v->correlation_id;
}

bool find_upload(struct request *r, struct version *v, struct err *e) {
    if (!upload_find(r->db, &r->caller.viewer, r->caller.user.key, r->params[0], v, e))
        return false;
    follow_upload(r, v);
    return true;
}

bool reply_checksum_mismatch(struct request *r, const struct version *v) {
    struct err problem;
    err_set(&problem, ERR_CHECKSUM, "The upload is rejected: %s. Upload the file again.",
            v->detail);
    problem_note(r, &problem);
    return true;
}

bool limit_to_quota(struct request *r, const struct version *v, struct err *e) {
    struct upload_stream_plan *plan = &r->upload_stream->plan;
    return quota_limit_body(r->db, v, upload_stream_expected_bytes(r), &plan->max_bytes,
                            &plan->too_large, e);
}
