#include "app/photos/download_source.h"

#include "base/digest.h"
#include "model/file_names.h"
#include "store/photos/redactions.h"
#include "store/photos/renditions.h"

static bool choose_thumbnail(struct db *db, const struct version *v,
                             struct download_source *download_source, struct err *e) {
    if (!text_after(v->picture.content_type, "image/") || v->revision == 0) {
        return fail(e, ERR_DENIED,
                    "This link hides places, and this file cannot be given without its own. Ask "
                    "the owner for a link that allows locations.");
    }
    int stem_bytes = (int)(file_name_extension(v->filename) - v->filename);
    download_source->kind = DOWNLOAD_THUMBNAIL;
    download_source->filename = arena_printf(db_arena(db), "%.*s.webp", stem_bytes, v->filename);
    download_source->content_type = "image/webp";
    if (!renditions_find(db, v, VARIANT_L, &download_source->blob, e)) return false;
    download_source->size_bytes = download_source->blob.size_bytes;
    return true;
}

bool download_source_choose(struct db *db, const struct viewer *viewer, const struct version *v,
                            struct download_source *download_source, struct err *e) {
    if (!access_may_download(viewer)) return fail(e, ERR_DENIED, "This link allows no downloads.");
    if (v->reason == REASON_PAYLOAD_MISSING)
        return fail(e, ERR_NOT_FOUND, "%s", reason_advice(v->reason));
    if (!version_may_be_read(v)) {
        return fail(e, ERR_NOT_FOUND,
                    "This upload is %s. An original is served only after a clean scan.",
                    status_names[v->status]);
    }
    *download_source = (struct download_source){.blob = blob_of_version(v),
                                                .size_bytes = v->size_bytes,
                                                .filename = v->filename,
                                                .content_type = v->picture.content_type};
    if (access_may_locate(viewer, v)) return true;

    if (!allow_missing(redactions_find(db, v, &download_source->redaction, e), e)) return false;
    if (download_source->redaction.size == 0) return choose_thumbnail(db, v, download_source, e);
    download_source->kind = DOWNLOAD_REDACTED;
    download_source->size_bytes = redaction_kept_bytes(download_source->redaction);
    return true;
}

/* Anything made from the original's hash would let a visitor test guesses at what is hidden. */
const char *download_source_etag(struct arena *a, const struct version *v,
                                 const struct download_source *download_source) {
    if (download_source->kind != DOWNLOAD_REDACTED) return download_source->blob.sha256;
    return arena_printf(
        a, "%s-%.32s", v->upload_id,
        sha256_of(download_source->redaction.bytes, download_source->redaction.size).hex);
}
