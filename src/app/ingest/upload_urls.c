#include "app/ingest/upload_urls.h"

#include "app/ingest/uploads.h"
#include "base/id.h"
#include "store/accounts/users.h"
#include "store/db/meta.h"
#include "store/photos/versions.h"

#define KEY_NAME "upload_link_key"

bool upload_urls_prepare(struct db *db, struct err *e) {
    return meta_set_text_once(db, KEY_NAME, secret_new(db_arena(db), ""), e);
}

static bool sign(struct db *db, const struct version *v, struct upload_url *url, struct err *e) {
    const char *key = NULL;
    if (!meta_get_text(db, KEY_NAME, &key, e)) return false;
    const char *claim =
        arena_printf(db_arena(db), "PUT %s %lld %lld %s", v->upload_id, (long long)v->size_bytes,
                     (long long)url->expires_steady_ms, v->declared_type ? v->declared_type : "");
    url->signature = secret_sign(db_arena(db), key, claim);
    return true;
}

bool upload_url_sign(struct db *db, const struct version *v, int64_t lifetime_ms,
                     struct upload_url *url, struct err *e) {
    url->expires_steady_ms = db_steady_ms(db) + lifetime_ms;
    return sign(db, v, url, e);
}

bool upload_url_verify(struct db *db, const char *upload_id, struct upload_url url,
                       struct version *v, struct err *e) {
    struct upload_url genuine = {url.expires_steady_ms, NULL};
    bool is_known =
        versions_find_upload(db, upload_id, ANY_OWNER, v, e) && sign(db, v, &genuine, e);
    if (!is_known && e->code != ERR_NOT_FOUND) return false;
    if (!is_known || !secret_equal(url.signature, genuine.signature)) {
        return fail(e, ERR_DENIED,
                    "This upload URL is not valid. Use it exactly as it was issued.");
    }
    return url.expires_steady_ms > db_steady_ms(db) ||
           fail(e, ERR_DENIED,
                "This upload URL has expired. Repeat POST /uploads with the same Idempotency-Key "
                "for a fresh one, or reserve anew.");
}

bool upload_url_find_owner(struct db *db, const struct version *v, struct user *owner,
                           struct err *e) {
    if (!users_find(db, v->photo.owner_key, owner, e)) return false;
    if (!owner->is_disabled && !upload_is_abandoned(v)) return true;
    return fail(e, ERR_DENIED, "This upload URL no longer works: %s %s. Reserve anew.",
                owner->is_disabled ? "its account is" : "the upload is",
                owner->is_disabled ? "disabled" : status_names[v->status]);
}

bool upload_url_check_body(const struct version *v, int64_t size_bytes, const char *sha256,
                           struct err *e) {
    bool has_other_size = size_bytes != v->size_bytes;
    if (v->sha256 && (has_other_size || (sha256 && !text_equal(sha256, v->sha256)))) {
        return fail(e, ERR_CONFLICT,
                    "This upload has its bytes already, and these are others. Reserve anew.");
    }
    return !has_other_size ||
           fail(e, size_bytes > v->size_bytes ? ERR_TOO_LARGE : ERR_INVALID,
                "The body has %s bytes than the %lld that were reserved.",
                size_bytes > v->size_bytes ? "more" : "fewer", (long long)v->size_bytes);
}

bool upload_url_check_finalized(const struct commit *commit, struct err *e) {
    const struct version *v = &commit->upload;
    if (v->status == STATUS_UPLOADING) {
        return fail(e, ERR_CONFLICT,
                    "The upload's bytes have not arrived. PUT them to its uploadUrl first.");
    }
    if (upload_is_abandoned(v))
        return fail(e, ERR_CONFLICT, "This upload is %s. Reserve anew.", status_names[v->status]);
    if (v->reason == REASON_CHECKSUM_MISMATCH || !commit->claimed_sha256) return true;
    return text_equal(commit->claimed_sha256, v->sha256) ||
           fail(e, ERR_CHECKSUM, "The upload was committed before, and its SHA-256 is %s.",
                v->sha256);
}
