#include "app/photos/no_thumbnail.h"

#include "model/names/stems.h"

static bool is_declared_wrongly(const struct version *v) {
    return *v->picture.content_type && !type_allows(v->declared_type, v->picture.content_type);
}

bool version_is_pictureless(struct arena *a, const struct version *v, enum reason reason) {
    const char *type = v->picture.content_type;
    if (reason != REASON_UNSUPPORTED_FORMAT || !*type) return false;
    if (text_after(type, "audio/")) return true; /* phones save voice messages as .mp4 and .3gp */
    if (text_after(type, "video/") || type_is_raw(type) || is_declared_wrongly(v)) return false;
    enum file_class named = name_file_class(a, v->filename);
    return named == FILE_OTHER || named == FILE_SIDECAR;
}

/* A retry ignores the declared type. It also helps a picture that is too large, once an admin has
 * raised the limit. */
bool version_retry_may_help(const struct version *v) {
    if (v->status != STATUS_FAILED || v->reason == REASON_CORRUPT || v->reason == REASON_TRUNCATED)
        return false;
    if (v->reason != REASON_UNSUPPORTED_FORMAT) return true;
    const char *type = v->picture.content_type;
    return is_declared_wrongly(v) && (text_after(type, "image/") || text_after(type, "video/"));
}
