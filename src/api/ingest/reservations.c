/* Uploads in three requests: POST /uploads reserves one, a PUT to a signed URL sends the bytes with
 * no other credential, and `finalize` or a signal commits them. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/views.h"
#include "app/ingest/upload_urls.h"
#include "app/ingest/uploads.h"
#include "store/photos/versions.h"

#define SIGNAL_TEXT_MAX_BYTES 200

static bool reply_upload(struct request *r, int status, const struct version *v, struct err *e) {
    if (!reply_photo(r, status, v->photo.id, e)) return false;
    reply_extend(
        r, json_pack("{ss ss}", "uploadId", v->upload_id, "uploadStatus", status_names[v->status]));
    return true;
}

static bool reply_reservation(struct request *r, const struct version *v, struct err *e) {
    struct upload_url url = {0};
    bool is_open = v->status == STATUS_UPLOADING;
    if (is_open && !upload_url_sign(r->db, v, r->settings->upload_url_ttl_ms, &url, e))
        return false;
    if (!reply_upload(r, 201, v, e)) return false;

    const char *address =
        arena_printf(r->arena, "%s/uploads/%s/bytes?expires=%lld&signature=%s", r->client.base_url,
                     v->upload_id, (long long)url.expires_steady_ms, is_open ? url.signature : "");
    reply_extend(r,
                 json_pack("{ss ss? so}", "storageKey", blob_key_of_upload(r->arena, v->upload_id),
                           "uploadUrl", is_open ? address : NULL, "uploadUrlExpiresAt",
                           time_json(is_open ? db_wall_of(r->db, url.expires_steady_ms) : 0)));
    r->reply.secret_field = "uploadUrl";
    reply_header(r, "Location", arena_printf(r->arena, "/photos/%s", v->photo.id));
    return true;
}

struct reservation {
    struct version upload;
    const char *replaces;
};

static bool parse_size_and_time(struct request *r, struct version *v, struct err *e) {
    int64_t file_time_ms = 0;
    v->size_bytes = -1;
    if (!body_count(r, "size", &v->size_bytes, e) || !body_count(r, "modifiedAt", &file_time_ms, e))
        return false;
    if (v->size_bytes < 0) return fail(e, ERR_INVALID, "The JSON body needs \"size\", in bytes.");
    if (v->size_bytes == 0) return fail(e, ERR_INVALID, "The file is empty.");
    return take_file_time(v, arena_printf(r->arena, "%lld", (long long)file_time_ms), e);
}

bool handle_reservation_parse(struct request *r, struct err *e) {
    static const char *const modes[] = {"finalize", "auto"};
    struct reservation *reservation = REQUEST_STATE(r, struct reservation);
    struct version *v = &reservation->upload;
    *v = new_upload(r, SOURCE_SIGNED_PUT);

    const char *filename = NULL;
    const char *type = NULL;
    const char *sha256 = NULL;
    const char *mode = modes[0];
    int is_auto = 0;
    bool ok = body_needs_text(r, "filename", &filename, e) && take_filename(r, v, filename, e) &&
              parse_size_and_time(r, v, e) && body_text(r, "contentType", &type, e) &&
              take_declared_type(r, v, type, e) && body_text(r, "sha256", &sha256, e) &&
              take_sha256(r, &v->declared_sha256, sha256, e) && body_text(r, "commit", &mode, e) &&
              body_text(r, "replaces", &reservation->replaces, e);
    if (!ok) return false;
    if (text_equal(mode, "manual")) mode = modes[0];
    if (!choose(r, "\"commit\"", mode, modes, COUNT(modes), &is_auto, e)) return false;
    v->commits_on_signal = is_auto;
    return check_reservation(r, v, reservation->replaces, e);
}

bool handle_reservation_create(struct request *r, struct err *e) {
    struct reservation *reservation = r->state;
    return upload_urls_prepare(r->db, e) &&
           upload_reserve(r->db, r->settings, &reservation->upload, reservation->replaces, e) &&
           reply_reservation(r, &reservation->upload, e);
}

/* A replayed reservation gets the upload's current status and a fresh URL. If the photo has been
 * deleted since, the stored answer stays as it is. */
bool handle_reservation_refresh(struct request *r, struct err *e) {
    json_t *kept = json_object_get(r->reply.json, "data");
    struct version v;
    if (!versions_find_upload(r->db, json_string_value(json_object_get(kept, "uploadId")),
                              r->caller.user.key, &v, e)) {
        return e->code == ERR_NOT_FOUND;
    }
    return reply_reservation(r, &v, e);
}

bool handle_reservation_show(struct request *r, struct err *e) {
    struct version v;
    return find_upload(r, &v, e) && reply_upload(r, 200, &v, e);
}

bool handle_reservation_take_over(struct request *r, struct err *e) {
    struct version v;
    if (!find_upload(r, &v, e)) return false;
    r->lock_request = (struct lock_request){v.upload_id, LOCK_PREEMPT};
    return true;
}

bool handle_reservation_cancel(struct request *r, struct err *e) {
    struct version v;
    return find_upload(r, &v, e) && upload_cancel(r->db, &v, e) && reply_empty(r, 204);
}

static bool act_for_owner(struct request *r, const struct version *v, struct err *e) {
    struct user owner;
    if (!upload_url_find_owner(r->db, v, &owner, e)) return false;
    follow_upload(r, v);
    r->cause.actor_id = owner.id;
    r->cause.actor_name = "(upload URL)";
    return true;
}

bool handle_signed_put_admit(struct request *r, struct err *e) {
    struct version *v = REQUEST_STATE(r, struct version);
    struct upload_url url = {.signature = query_text(r, "signature")};
    if (!text_to_count(query_text(r, "expires"), &url.expires_steady_ms)) url.signature = NULL;
    if (!upload_url_verify(r->db, r->params[0], url, v, e) || !act_for_owner(r, v, e)) return false;
    if (r->http->body_bytes != HTTP_LENGTH_UNKNOWN &&
        !upload_url_check_body(v, r->http->body_bytes, NULL, e))
        return false;

    bool has_its_bytes = v->status != STATUS_UPLOADING;
    if (!has_its_bytes && v->received_bytes > 0) {
        return fail(e, ERR_CONFLICT, "This upload was begun through /tus/, so finish it there.");
    }
    if (!has_its_bytes) r->lock_request = (struct lock_request){v->upload_id, LOCK_PREEMPT};
    struct upload_stream_plan *plan =
        upload_stream_plan(r, has_its_bytes ? NULL : v->storage_key, v->size_bytes);
    return !upload_url_check_body(v, INT64_MAX, NULL, &plan->too_large); /* only for its message */
}

/* A PUT of bytes that the upload has already is answered here, with no write. */
bool handle_signed_put_compare(struct request *r, struct err *e) {
    const struct version *v = r->state;
    struct blob body = r->upload_stream->blob;
    if (!upload_url_check_body(v, body.size_bytes, body.sha256, e)) return false;
    return !v->sha256 || reply_empty(r, 204);
}

bool handle_signed_put_record(struct request *r, struct err *e) {
    struct version *v = r->state;
    return versions_find(r->db, v->key, v, e) && act_for_owner(r, v, e) &&
           upload_record_bytes(r->db, v, r->upload_stream->blob, e) &&
           upload_signal(r->db, NULL, v->storage_key, e) && reply_empty(r, 204);
}

static bool reply_finalized(struct request *r, const struct commit *commit, struct err *e) {
    const struct version *v = &commit->upload;
    if (!upload_url_check_finalized(commit, e)) return false;
    if (v->reason == REASON_CHECKSUM_MISMATCH) return reply_checksum_mismatch(r, v);
    reply_header(r, "Location", arena_printf(r->arena, "/photos/%s", v->photo.id));
    return reply_upload(r, 202, v, e);
}

bool handle_finalize_read(struct request *r, struct err *e) {
    struct commit *commit = REQUEST_STATE(r, struct commit);
    const char *sha256 = NULL;
    commit->rehashes = true;
    if (!find_upload(r, &commit->upload, e) || !body_text(r, "sha256", &sha256, e) ||
        !take_sha256(r, &commit->claimed_sha256, sha256, e)) {
        return false;
    }
    if (commit->upload.status != STATUS_TRANSFERRED) return reply_finalized(r, commit, e);
    return commit_read(r->db, commit, e);
}

bool handle_finalize_commit(struct request *r, struct err *e) {
    return commit_write(r->db, r->state, e) && reply_finalized(r, r->state, e);
}

/* An outside agent reports that a file has appeared in quarantine. A key that is too long is cut
 * and not refused, so that it reaches the audit trail like any other malformed key. */
bool handle_signal_receive(struct request *r, struct err *e) {
    const char *id = NULL;
    const char *type = NULL;
    const char *key = NULL;
    return body_needs_text(r, "eventId", &id, e) &&
           clean_line(r, "eventId", SIGNAL_TEXT_MAX_BYTES, &id, e) &&
           body_needs_text(r, "eventType", &type, e) &&
           (text_equal(type, event_type_names[EVENT_OBJECT_CREATED]) ||
            fail(e, ERR_INVALID, "The only \"eventType\" is ObjectCreated.")) &&
           body_needs_text(r, "key", &key, e) &&
           upload_signal(r->db, id, text_repair(r->arena, key, SIGNAL_TEXT_MAX_BYTES), e) &&
           reply_data(r, 202, json_pack("{ss}", "eventId", id));
}
