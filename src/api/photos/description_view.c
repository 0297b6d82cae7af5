#include "api/photos/description_view.h"

#include <sodium.h>

static json_t *count_json(int64_t count) {
    return count ? json_integer(count) : json_null();
}

static json_t *measure_json(double measure) {
    return measure != 0 ? json_real(measure) : json_null();
}

static json_t *exposure_json(const struct exposure *exposure) {
    if (exposure->seconds + exposure->f_number + exposure->iso + exposure->focal_length_mm == 0) {
        return json_null();
    }
    /* clang-format off */
    return json_pack("{so so so so}",
        "seconds", measure_json(exposure->seconds),
        "fNumber", measure_json(exposure->f_number),
        "iso", count_json((int64_t)exposure->iso),
        "focalLengthMm", measure_json(exposure->focal_length_mm));
    /* clang-format on */
}

static json_t *place_json(struct place place) {
    if (!place_is_known(place)) return json_null();
    return json_pack("{sf sf}", "latitude", place.latitude, "longitude", place.longitude);
}

static json_t *thumb_hash_json(const struct thumb_hash *hash) {
    if (hash->size == 0) return json_null();
    char text[2 * THUMB_HASH_MAX_BYTES];
    return json_string(sodium_bin2base64(text, sizeof text, hash->bytes, hash->size,
                                         sodium_base64_VARIANT_ORIGINAL));
}

json_t *description_json(const struct version *v) {
    /* clang-format off */
    return json_pack("{ss? so so so ss? ss? so so ss?}",
        "kind", kind_names[v->picture.kind],
        "thumbHash", thumb_hash_json(&v->picture.thumb_hash),
        "frames", count_json(v->picture.frames),
        "durationMs", count_json(v->picture.duration_ms),
        "camera", v->camera,
        "lens", v->lens,
        "exposure", exposure_json(&v->exposure),
        "place", place_json(v->place),
        "caption", v->file_caption);
    /* clang-format on */
}
