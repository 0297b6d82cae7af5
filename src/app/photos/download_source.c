#include "app/photos/download_source.h"

#include "base/digest.h"
#include "model/file_names.h"
#include "store/photos/derived_files.h"
#include "store/photos/photos.h"
#include "store/photos/redactions.h"
#include "store/photos/versions.h"

bool download_find_version(struct db *db, const struct viewer *viewer, const char *photo_id,
                           int64_t number, struct version *v, struct err *e) {
    struct photo_view view;
    if (!access_find(db, viewer, photo_id, &view, e)) return false;
    *v = view.current;
    if (number == CURRENT_VERSION) return true;
    if (!access_is_owner(viewer, v)) return photos_fail_missing(e);
    return versions_find_numbered(db, v->photo.key, number, v, e);
}

/* A file is safe only if the renderer has decoded it, and its type cannot hold a script. */
static bool is_safe_to_show(const struct version *v) {
    static const char *const types[] = {"image/jpeg", "image/png",       "image/webp",
                                        "image/gif",  "image/bmp",       "image/avif",
                                        "video/mp4",  "video/quicktime", "video/3gpp"};
    return v->picture.upright.width > 0 &&
           text_index(v->picture.content_type, types, COUNT(types)) >= 0;
}

/* A thumbnail can replace a picture, but not a video. */
static bool can_fall_back_to_thumbnail(const struct version *v) {
    return text_after(v->picture.content_type, "image/") && v->revision > 0;
}

static bool choose_thumbnail(struct db *db, const struct version *v, struct download_source *source,
                             struct err *e) {
    if (!can_fall_back_to_thumbnail(v)) {
        return fail(e, ERR_DENIED,
                    "This link hides places, and this file cannot be given without its own. Ask "
                    "the owner for a link that allows locations.");
    }
    int stem_bytes = (int)(file_name_extension(v->filename) - v->filename);
    source->kind = DOWNLOAD_THUMBNAIL;
    source->filename = arena_printf(db_arena(db), "%.*s.webp", stem_bytes, v->filename);
    source->content_type = "image/webp";
    source->is_safe_to_show = true;
    if (!derived_files_find(db, v, thumbnail_recipe(VARIANT_L, v->revision), &source->blob, e))
        return false;
    source->size_bytes = source->blob.size_bytes;
    return true;
}

bool download_source_choose(struct db *db, const struct viewer *viewer, const struct version *v,
                            struct download_source *source, struct err *e) {
    if (!access_may_download(viewer)) return fail(e, ERR_DENIED, "This link allows no downloads.");
    if (v->reason == REASON_PAYLOAD_MISSING)
        return fail(e, ERR_NOT_FOUND, "%s", reason_advice(v->reason));
    if (!version_may_be_read(v)) {
        return fail(e, ERR_NOT_FOUND,
                    "This upload is %s. An original is served only after a clean scan.",
                    status_names[v->status]);
    }
    *source = (struct download_source){.blob = blob_of_version(v),
                                       .size_bytes = v->size_bytes,
                                       .filename = v->filename,
                                       .content_type = v->picture.content_type,
                                       .is_safe_to_show = is_safe_to_show(v)};
    if (access_may_locate(viewer, v)) return true;

    if (!allow_missing(redactions_find(db, v, &source->redaction, e), e)) return false;
    if (source->redaction.size == 0) return choose_thumbnail(db, v, source, e);
    source->kind = DOWNLOAD_REDACTED;
    source->size_bytes = redaction_kept_bytes(source->redaction);
    return true;
}

bool download_is_available(struct db *db, const struct viewer *viewer, const struct version *v) {
    if (!access_may_download(viewer) || !version_may_be_read(v)) return false;
    if (access_may_locate(viewer, v) || can_fall_back_to_thumbnail(v)) return true;
    struct download_source source;
    struct err refusal;
    return download_source_choose(db, viewer, v, &source, &refusal);
}

/* The ETag of a redacted file must not be derived from the original's hash: a visitor could guess
 * the hidden location, write it back into the file, and check the guess against the ETag. */
const char *download_source_etag(struct arena *a, const struct version *v,
                                 const struct download_source *source) {
    if (source->kind != DOWNLOAD_REDACTED) return source->blob.sha256;
    return arena_printf(a, "%s-%.32s", v->upload_id,
                        sha256_of(source->redaction.bytes, source->redaction.size).hex);
}

bool download_find_thumbnail(struct db *db, const struct viewer *viewer, const char *photo_id,
                             enum variant variant, struct stored_thumbnail *thumbnail,
                             struct err *e) {
    const struct version *v = &thumbnail->version;
    bool may_see = false;
    if (!photos_find_thumbnail(db, photo_id, variant, thumbnail, e) ||
        !access_check(db, viewer, v, &may_see, e)) {
        return false;
    }
    if (!may_see) return photos_fail_missing(e);
    if (!version_shows_thumbnails(v)) {
        return fail(e, ERR_NOT_FOUND, "This photo is %s, and has no thumbnails.",
                    status_names[v->status]);
    }
    return thumbnail->blob.key || fail(e, ERR_NOT_FOUND, "This photo has no thumbnails.");
}
