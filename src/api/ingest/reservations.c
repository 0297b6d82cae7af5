/* Reserve, PUT, finalize: the client that sends the bytes needs no credential but a signed URL. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/views.h"
#include "app/ingest/commit.h"
#include "app/ingest/upload_links.h"
#include "app/ingest/uploads.h"
#include "store/accounts/users.h"
#include "store/photos/versions.h"

static bool reply_upload(struct request *r, int status, const struct version *v, struct err *e) {
    if (!reply_photo(r, status, v->photo.id, e)) return false;
    reply_extend(
        r, json_pack("{ss ss}", "uploadId", v->upload_id, "uploadStatus", status_names[v->status]));
    return true;
}

static bool reply_reservation(struct request *r, const struct version *v, struct err *e) {
    struct upload_link link = {0};
    bool is_open = v->status == STATUS_UPLOADING;
    if (is_open && !upload_link_sign(r->db, v, r->settings->upload_url_ttl_ms, &link, e))
        return false;
    if (!reply_upload(r, 201, v, e)) return false;

    const char *url = arena_printf(
        r->arena, "%s/uploads/%s/bytes?expires=%lld&signature=%s", r->client.base_url, v->upload_id,
        (long long)link.expires_steady_ms, is_open ? link.signature : "");
    reply_extend(r,
                 json_pack("{ss ss? so}", "storageKey", blob_key_of_upload(r->arena, v->upload_id),
                           "uploadUrl", is_open ? url : NULL, "uploadUrlExpiresAt",
                           time_json(is_open ? db_wall_of(r->db, link.expires_steady_ms) : 0)));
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
              (text_equal(mode, "manual") ||
               choose(r, "\"commit\"", mode, modes, COUNT(modes), &is_auto, e)) &&
              body_text(r, "replaces", &reservation->replaces, e);
    v->commits_on_signal = is_auto;
    return ok && check_reservation(r, v, reservation->replaces, e);
}

bool handle_reservation_create(struct request *r, struct err *e) {
    struct reservation *reservation = r->state;
    return check_open_uploads(r, e) && upload_links_prepare(r->db, e) &&
           upload_reserve(r->db, &reservation->upload, reservation->replaces, e) &&
           reply_reservation(r, &reservation->upload, e);
}

/* A photo that has been deleted since leaves the kept answer as it is. */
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

/* The bearer of the URL acts for the upload's owner. */
static bool check_still_open(struct request *r, const struct version *v, struct err *e) {
    struct user owner;
    if (!users_find(r->db, v->photo.owner_key, &owner, e)) return false;
    if (owner.is_disabled || v->status == STATUS_EXPIRED || v->status == STATUS_CANCELLED) {
        return fail(e, ERR_DENIED, "This upload URL no longer works: %s %s. Reserve anew.",
                    owner.is_disabled ? "its account is" : "the upload is",
                    owner.is_disabled ? "disabled" : status_names[v->status]);
    }
    follow_upload(r, v);
    r->cause.actor_id = owner.id;
    r->cause.actor_name = "(upload URL)";
    return true;
}

static bool refuse_other_bytes(struct err *e) {
    return fail(e, ERR_CONFLICT,
                "This upload has its bytes already, and these are others. Reserve anew.");
}

static bool check_size(const struct version *v, int64_t size_bytes, struct err *e) {
    if (size_bytes == v->size_bytes) return true;
    if (v->sha256) return refuse_other_bytes(e);
    return fail(e, size_bytes > v->size_bytes ? ERR_TOO_LARGE : ERR_INVALID,
                "The body has %s bytes than the %lld that were reserved.",
                size_bytes > v->size_bytes ? "more" : "fewer", (long long)v->size_bytes);
}

bool handle_signed_put_admit(struct request *r, struct err *e) {
    struct version *v = REQUEST_STATE(r, struct version);
    struct upload_link link = {.signature = query_text(r, "signature")};
    if (!text_to_count(query_text(r, "expires"), &link.expires_steady_ms)) link.signature = NULL;
    if (!upload_link_verify(r->db, r->params[0], link, v, e) || !check_still_open(r, v, e))
        return false;
    if (r->http->body_bytes != HTTP_LENGTH_UNKNOWN && !check_size(v, r->http->body_bytes, e))
        return false;

    bool has_its_bytes = v->status != STATUS_UPLOADING;
    if (!has_its_bytes && v->received_bytes > 0) {
        return fail(e, ERR_CONFLICT, "This upload was begun through /tus/, so finish it there.");
    }
    if (!has_its_bytes) r->lock_request = (struct lock_request){v->upload_id, LOCK_PREEMPT};
    struct upload_stream_plan *plan =
        upload_stream_plan(r, has_its_bytes ? NULL : v->storage_key, v->size_bytes);
    return !check_size(v, INT64_MAX, &plan->too_large);
}

/* A repeat ends here, and needs no write. */
bool handle_signed_put_compare(struct request *r, struct err *e) {
    const struct version *v = r->state;
    if (!check_size(v, r->upload_stream->blob.size_bytes, e)) return false;
    if (!v->sha256) return true;
    return text_equal(v->sha256, r->upload_stream->blob.sha256) ? reply_empty(r, 204)
                                                                : refuse_other_bytes(e);
}

bool handle_signed_put_record(struct request *r, struct err *e) {
    struct version *v = r->state;
    return versions_find(r->db, v->key, v, e) && check_still_open(r, v, e) &&
           upload_record_bytes(r->db, v, r->upload_stream->blob, e) &&
           upload_signal(r->db, NULL, v->storage_key, e) && reply_empty(r, 204);
}

static bool reply_finalized(struct request *r, const struct commit *commit, struct err *e) {
    const struct version *v = &commit->upload;
    if (v->status == STATUS_UPLOADING) {
        return fail(e, ERR_CONFLICT,
                    "The upload's bytes have not arrived. PUT them to its uploadUrl first.");
    }
    if (v->status == STATUS_EXPIRED || v->status == STATUS_CANCELLED) {
        return fail(e, ERR_CONFLICT, "This upload is %s. Reserve anew.", status_names[v->status]);
    }
    if (v->reason == REASON_CHECKSUM_MISMATCH) return reply_checksum_mismatch(r, v);
    if (commit->claimed_sha256 && !text_equal(commit->claimed_sha256, v->sha256)) {
        return fail(e, ERR_CHECKSUM, "The upload was committed before, and its SHA-256 is %s.",
                    v->sha256);
    }
    reply_header(r, "Location", arena_printf(r->arena, "/photos/%s", v->photo.id));
    return reply_upload(r, 202, v, e);
}

bool handle_finalize_read(struct request *r, struct err *e) {
    struct commit *commit = REQUEST_STATE(r, struct commit);
    const char *sha256 = NULL;
    commit->rehashes = true;
    return find_upload(r, &commit->upload, e) && body_text(r, "sha256", &sha256, e) &&
           take_sha256(r, &commit->claimed_sha256, sha256, e) &&
           (commit->upload.status == STATUS_TRANSFERRED ? commit_read(r->db, commit, e)
                                                        : reply_finalized(r, commit, e));
}

bool handle_finalize_commit(struct request *r, struct err *e) {
    return commit_write(r->db, r->state, e) && reply_finalized(r, r->state, e);
}
