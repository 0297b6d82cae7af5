#include "app/photos/preview.h"

#include "blob/blobs.h"
#include "model/edits/rotation.h"
#include "store/photos/cached_files.h"
#include "store/photos/versions.h"

/* A preview is nearly the original, so a link that allows no downloads does not give it. */
enum preview_source preview_source_for(const struct viewer *viewer, const struct version *v) {
    struct dimensions size = v->picture.upright;
    struct dimensions shrunk = variant_dimensions(VARIANT_L, size);
    if (!version_shows_thumbnails(v) || v->picture.kind == KIND_VIDEO) return PREVIEW_NONE;
    bool has_more_pixels = shrunk.width < size.width || shrunk.height < size.height;
    bool may_render = access_may_download(viewer) && version_may_be_read(v);
    return has_more_pixels && may_render ? PREVIEW_RENDERED : PREVIEW_THUMBNAIL;
}

/* It has the revision of the thumbnails, so that `rerender` renews both. */
const char *preview_key(struct arena *a, const struct version *v) {
    return blob_key_of_cached(a, v,
                              (struct recipe){"preview", "webp", v->revision, version_rotation(v)});
}

bool preview_find(struct db *db, const struct viewer *viewer, const char *photo_id,
                  struct preview *preview, struct err *e) {
    struct photo_view view;
    if (!access_find(db, viewer, photo_id, &view, e)) return false;
    const struct version *v = &view.current;
    if (!access_may_download(viewer))
        return fail(e, ERR_DENIED, "This link allows no downloads, so it gives only thumbnails.");
    if (preview_source_for(viewer, v) == PREVIEW_NONE || !version_may_be_read(v))
        return fail(e, ERR_NOT_FOUND, "This file has no preview.");
    *preview = (struct preview){
        .version = *v, .source = blob_of_version(v), .key = preview_key(db_arena(db), v)};
    return allow_missing(cached_files_find(db, preview->key, &preview->cached, e), e);
}

bool preview_find_turned(struct db *db, const struct stored_thumbnail *upright,
                         enum variant variant, struct preview *preview, struct err *e) {
    struct version *v = &preview->version;
    *preview = (struct preview){.source = upright->blob};
    if (!versions_find(db, upright->version.key, v, e)) return false;
    preview->key = blob_key_of_cached(db_arena(db), v, shown_thumbnail_recipe(v, variant));
    return allow_missing(cached_files_find(db, preview->key, &preview->cached, e), e);
}
