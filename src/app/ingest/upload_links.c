#include "app/ingest/upload_links.h"

#include "base/id.h"
#include "store/db/meta.h"
#include "store/photos/versions.h"

#define KEY_NAME "upload_link_key"

bool upload_links_prepare(struct db *db, struct err *e) {
    return meta_set_text_once(db, KEY_NAME, secret_new(db_arena(db), ""), e);
}

static bool sign(struct db *db, const struct version *v, struct upload_link *link, struct err *e) {
    const char *key = NULL;
    if (!meta_get_text(db, KEY_NAME, &key, e)) return false;
    const char *claim =
        arena_printf(db_arena(db), "PUT %s %lld %lld %s", v->upload_id, (long long)v->size_bytes,
                     (long long)link->expires_steady_ms, v->declared_type ? v->declared_type : "");
    link->signature = secret_sign(db_arena(db), key, claim);
    return true;
}

bool upload_link_sign(struct db *db, const struct version *v, int64_t lifetime_ms,
                      struct upload_link *link, struct err *e) {
    link->expires_steady_ms = db_steady_ms(db) + lifetime_ms;
    return sign(db, v, link, e);
}

bool upload_link_verify(struct db *db, const char *upload_id, struct upload_link link,
                        struct version *v, struct err *e) {
    struct upload_link genuine = {link.expires_steady_ms, NULL};
    bool is_known =
        versions_find_upload(db, upload_id, ANY_OWNER, v, e) && sign(db, v, &genuine, e);
    if (!is_known && e->code != ERR_NOT_FOUND) return false;
    if (!is_known || !secret_equal(link.signature, genuine.signature)) {
        return fail(e, ERR_DENIED,
                    "This upload URL is not valid. Use it exactly as it was issued.");
    }
    return link.expires_steady_ms > db_steady_ms(db) ||
           fail(e, ERR_DENIED,
                "This upload URL has expired. Repeat POST /uploads with the same Idempotency-Key "
                "for a fresh one, or reserve anew.");
}
