#include "render/metadata/kind.h"

#include "base/text.h"

/* The widest ordinary frames, those of phones and cinema, are about 2.4 to 1. */
static bool is_very_wide(struct dimensions upright) {
    return upright.width >= 2.5 * upright.height;
}

enum kind kind_of(const struct decoding *d, const struct picture *picture) {
    if (text_after(picture->content_type, "video/")) return KIND_VIDEO;
    if (text_equal(picture->content_type, PDF_CONTENT_TYPE)) return KIND_DOCUMENT;
    if (d->frames > 1) return KIND_ANIMATION;
    if (d->metadata.is_panorama) return KIND_PANORAMA;
    if (d->is_graphic) return KIND_GRAPHIC;
    return is_very_wide(picture->upright) ? KIND_PANORAMA : KIND_PHOTO;
}
