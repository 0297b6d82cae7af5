#include "workers/description_check.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

_Static_assert(sizeof((struct render_answer *)0)->thumb_hash >= THUMB_HASH_MAX_BYTES,
               "an answer holds any ThumbHash");

static bool check_thumb_hash(const struct render_answer *answer, struct thumb_hash *hash,
                             struct err *e) {
    if (answer->thumb_hash_bytes < THUMB_HASH_MIN_BYTES ||
        answer->thumb_hash_bytes > THUMB_HASH_MAX_BYTES)
        return fail(e, ERR_INVALID, "a ThumbHash of a wrong length");
    hash->size = (uint8_t)answer->thumb_hash_bytes;
    memcpy(hash->bytes, answer->thumb_hash, hash->size);
    return true;
}

static bool frames_suit_kind(const struct render_answer *answer, int64_t max_frames) {
    if (answer->kind == KIND_VIDEO) return answer->frames == 0;
    if (answer->kind == KIND_ANIMATION) return answer->frames > 1 && answer->frames <= max_frames;
    return answer->frames == 1 && answer->duration_ms == 0;
}

bool kind_check(const struct render_answer *answer, const struct render_request *request,
                struct picture *picture, struct err *e) {
    bool is_video = text_after(picture->content_type, "video/") != NULL;
    if (answer->kind == KIND_UNKNOWN || answer->kind >= KIND_COUNT ||
        is_video != (answer->kind == KIND_VIDEO))
        return fail(e, ERR_INVALID, "a kind that its type cannot have");
    if (!frames_suit_kind(answer, request->max_frames) || answer->duration_ms < 0 ||
        answer->duration_ms > PLAYING_MAX_MS)
        return fail(e, ERR_INVALID, "frames or a duration out of range");
    picture->kind = (enum kind)answer->kind;
    picture->frames = answer->frames;
    picture->duration_ms = answer->duration_ms;
    return check_thumb_hash(answer, &picture->thumb_hash, e);
}

/* Takes a text only if it ends within its field, and a repair would leave it as it is. */
static bool take_text(char *to, size_t capacity, const char *field, size_t field_size) {
    if (!memchr(field, '\0', field_size)) return false;
    struct arena arena = {0};
    bool is_sound = text_equal(text_repair(&arena, field, capacity - 1), field);
    arena_release(&arena);
    if (is_sound) text_copy(to, capacity, field);
    return is_sound;
}
#define TAKE_TEXT(array, field) take_text(array, sizeof(array), field, sizeof(field))

bool description_check(const struct render_answer *answer, struct description *description,
                       struct err *e) {
    description->exposure = (struct exposure){.seconds = answer->exposure_seconds,
                                              .f_number = answer->f_number,
                                              .iso = answer->iso,
                                              .focal_length_mm = answer->focal_length_mm};
    description->place = (struct place){answer->latitude, answer->longitude};
    if (!exposure_number_is_sound(answer->exposure_seconds) ||
        !exposure_number_is_sound(answer->f_number) ||
        !exposure_number_is_sound(answer->focal_length_mm) ||
        !exposure_number_is_sound(answer->iso) || answer->iso != round(answer->iso))
        return fail(e, ERR_INVALID, "an exposure out of range");
    if (!place_is_sound(description->place)) return fail(e, ERR_INVALID, "a place off the earth");
    return (TAKE_TEXT(description->camera, answer->camera) &&
            TAKE_TEXT(description->lens, answer->lens) &&
            TAKE_TEXT(description->caption, answer->caption)) ||
           fail(e, ERR_INVALID, "text that is not a line of UTF-8");
}
