#include "api/ingest/new_upload.h"

#include <string.h>

#include "api/core/params.h"
#include "api/core/problem.h"
#include "api/ingest/upload_stream.h"
#include "app/ingest/quota.h"
#include "app/ingest/uploads.h"
#include "app/sharing/access.h"
#include "model/path.h"
#include "store/photos/versions.h"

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
    err_set(e, ERR_TOO_LARGE, "The file is larger than the limit of %s (max_upload).",
            text_of_size(r->settings->max_upload_bytes).text);
}

bool check_open_uploads(struct request *r, struct err *e) {
    int64_t count = 0;
    if (!versions_count_open(r->db, r->caller.user.key, r->caller.viewer.guest.key, &count, e))
        return false;
    if (count < r->settings->max_open_uploads) return true;
    r->retry_after_ms = 10 * SECOND_MS;
    return fail(e, ERR_TOO_MANY_UPLOADS,
                "You have %lld unfinished uploads, which is the limit (max_open_uploads). "
                "Finish or cancel some; idle ones expire by themselves.",
                (long long)count);
}

bool check_reservation(struct request *r, struct version *v, const char *replaces, struct err *e) {
    if (r->is_repeat) return true;
    if (v->size_bytes > r->settings->max_upload_bytes) {
        refuse_past_max_upload(r, e);
        return false;
    }
    return check_open_uploads(r, e) && upload_place(r->db, v, replaces, e) &&
           blobs_check_space(r->library->blobs, v->size_bytes, e);
}

void follow_upload(struct request *r, const struct version *v) {
    if (!http_header(r->http, "X-Correlation-Id")) r->cause.correlation_id = v->correlation_id;
}

bool find_upload(struct request *r, struct version *v, struct err *e) {
    if (!versions_find_upload(r->db, r->params[0], r->caller.user.key, v, e)) return false;
    if (r->link_token && !access_is_sender(&r->caller.viewer, v))
        return fail(e, ERR_NOT_FOUND, NO_SUCH_UPLOAD);
    follow_upload(r, v);
    return true;
}

bool upload_has_expired(struct request *r, const struct version *v) {
    return db_steady_ms(r->db) >= v->active_steady_ms + r->settings->upload_expiry_ms;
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
    int64_t told_bytes = upload_stream_expected_bytes(r);
    if (told_bytes > plan->max_bytes) return true; /* the plan has the better refusal */

    int64_t most_bytes = told_bytes ? told_bytes : plan->max_bytes;
    struct quota_left quota_left;
    if (!quota_measure(r->db, v, &quota_left, e)) return false;
    if (most_bytes <= quota_left.bytes) return true;

    int64_t duplicate_bytes = 0;
    if (!version_is_guests(v) &&
        !versions_largest_size(r->db, v->photo.owner_key, most_bytes, &duplicate_bytes, e)) {
        return false;
    }
    plan->max_bytes = LARGER(quota_left.bytes, duplicate_bytes);
    plan->too_large = quota_left.refusal;
    return true;
}
