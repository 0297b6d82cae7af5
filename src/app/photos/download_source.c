#include "app/photos/download_source.h"

#include "base/digest.h"
#include "model/file_names.h"
#include "store/photos/redactions.h"
#include "store/photos/renditions.h"

static bool offer_thumbnail(struct db *db, const struct version *v, struct offer *offer,
                            struct err *e) {
    if (!text_after(v->picture.content_type, "image/") || v->revision == 0) {
        return fail(e, ERR_DENIED,
                    "This link hides places, and this file cannot be given without its own. Ask "
                    "the owner for a link that allows locations.");
    }
    int stem_bytes = (int)(file_name_extension(v->filename) - v->filename);
    offer->kind = OFFER_THUMBNAIL;
    offer->filename = arena_printf(db_arena(db), "%.*s.webp", stem_bytes, v->filename);
    offer->content_type = "image/webp";
    if (!renditions_find(db, v, VARIANT_L, &offer->blob, e)) return false;
    offer->size_bytes = offer->blob.size_bytes;
    return true;
}

bool offer_make(struct db *db, const struct viewer *viewer, const struct version *v,
                struct offer *offer, struct err *e) {
    if (!access_may_download(viewer)) return fail(e, ERR_DENIED, "This link allows no downloads.");
    if (v->reason == REASON_PAYLOAD_MISSING)
        return fail(e, ERR_NOT_FOUND, "%s", reason_advice(v->reason));
    if (!version_may_be_read(v)) {
        return fail(e, ERR_NOT_FOUND,
                    "This upload is %s. An original is served only after a clean scan.",
                    status_names[v->status]);
    }
    *offer = (struct offer){.blob = blob_of_version(v),
                            .size_bytes = v->size_bytes,
                            .filename = v->filename,
                            .content_type = v->picture.content_type};
    if (access_may_locate(viewer, v)) return true;

    if (!veils_find(db, v, &offer->veil, e)) return false;
    if (offer->veil.size == 0) return offer_thumbnail(db, v, offer, e);
    offer->kind = OFFER_VEILED;
    offer->size_bytes = veil_kept_bytes(offer->veil);
    return true;
}

/* Anything made from the original's hash would let a visitor test guesses at what is hidden. */
const char *offer_etag(struct arena *a, const struct version *v, const struct offer *offer) {
    if (offer->kind != OFFER_VEILED) return offer->blob.sha256;
    return arena_printf(a, "%s-%.32s", v->upload_id,
                        sha256_of(offer->veil.bytes, offer->veil.size).hex);
}
