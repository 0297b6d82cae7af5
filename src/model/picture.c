#include "model/picture.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

const char *const variant_names[VARIANT_COUNT] = {"s", "m", "l"};

const char *const kind_names[KIND_COUNT] = {
    [KIND_PHOTO] = "photo", [KIND_GRAPHIC] = "graphic",   [KIND_ANIMATION] = "animation",
    [KIND_VIDEO] = "video", [KIND_PANORAMA] = "panorama", [KIND_DOCUMENT] = "document",
};

const char *const text_hint_names[HINT_COUNT] = {NULL, "none", "text", "sideways", "much"};

const char *const playback_names[PLAYBACK_COUNT] = {NULL, "original", "copy"};

static uint32_t scale_side(uint64_t side, uint64_t target, uint64_t longest) {
    uint64_t scaled = (side * target + longest / 2) / longest;
    return (uint32_t)LARGER(scaled, 1);
}

static struct dimensions shrink_to(uint32_t target, struct dimensions upright) {
    uint32_t longest = LARGER(upright.width, upright.height);
    if (longest <= target) return upright;
    return (struct dimensions){scale_side(upright.width, target, longest),
                               scale_side(upright.height, target, longest)};
}

struct dimensions variant_dimensions(enum variant variant, struct dimensions upright) {
    static const uint32_t longest_sides[VARIANT_COUNT] = {150, 600, 1200};
    return shrink_to(longest_sides[variant], upright);
}

struct dimensions preview_dimensions(struct dimensions upright) {
    return shrink_to(PREVIEW_SIDE, upright);
}

bool exposure_number_is_valid(double number) {
    return number == 0 || (number >= 1e-7 && number <= 1e7);
}

bool place_is_valid(struct place place) {
    return fabs(place.latitude) <= 90 && fabs(place.longitude) <= 180;
}

bool place_is_known(struct place place) {
    return place.latitude != 0 || place.longitude != 0;
}

bool type_allows(const char *declared, const char *found) {
    return !declared || strncmp(declared, found, strcspn(found, "/") + 1) == 0;
}

bool content_id_is_valid(const char *text) {
    size_t length = strspn(text, "0123456789ABCDEFabcdef-");
    bool is_blank = text[strspn(text, "0-")] == '\0';
    return !text[length] && !is_blank && length < CONTENT_ID_BYTES;
}

bool type_is_raw(const char *content_type) {
    static const char *const makers[] = {"adobe-dng", "canon-", "dcraw",    "fuji-",
                                         "minolta-",  "nikon-", "olympus-", "panasonic-",
                                         "pentax-",   "sigma-", "sony-"};
    const char *subtype = text_after(content_type, "image/x-");
    for (size_t i = 0; subtype && i < COUNT(makers); i++) {
        if (text_after(subtype, makers[i])) return true;
    }
    return false;
}
