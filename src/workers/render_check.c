#include "workers/render_check.h"

#include <string.h>

#include "base/text.h"
#include "sandbox/message.h"
#include "workers/description_check.h"
#include "workers/webp_check.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define YEAR_1_BEGINS_S (-62135596800LL)
#define YEAR_9999_ENDS_S 253402300799LL
#define OFFSET_MAX_MINUTES (24 * 60 - 1)

/* Only the shape, which is safe in a header. Whether a browser may be shown that type is for the
 * route that serves the original to decide. */
static bool is_content_type(const char *text) {
    size_t kind = strspn(text, LETTERS);
    if (kind == 0 || text[kind] != '/') return false;
    const char *subtype = text + kind + 1;
    return subtype[0] && subtype[strspn(subtype, LETTERS "0123456789.+-")] == '\0';
}

/* A child does not get to say that no attempt was spent, or that a file is malware. */
static bool is_failure_of_a_render(uint32_t class, uint32_t reason) {
    if (class == FAILURE_TRANSIENT)
        return reason == REASON_OUT_OF_MEMORY || reason == REASON_PAYLOAD_MISSING;
    return class == FAILURE_PERMANENT &&
           (reason == REASON_UNSUPPORTED_FORMAT || reason == REASON_CORRUPT ||
            reason == REASON_TRUNCATED || reason == REASON_TOO_LARGE);
}

static bool check_taken(const struct render_answer *answer, struct taken_time *taken,
                        struct err *e) {
    if (answer->taken_known > 1 || answer->taken_has_offset > answer->taken_known)
        return fail(e, ERR_INVALID, "a time that is neither known nor unknown");
    taken->known = answer->taken_known;
    taken->has_offset = answer->taken_has_offset;
    if (taken->known) taken->wall_s = answer->taken_wall_s;
    if (taken->has_offset) taken->offset_minutes = answer->taken_offset_minutes;
    return (taken->wall_s >= YEAR_1_BEGINS_S && taken->wall_s <= YEAR_9999_ENDS_S &&
            taken->offset_minutes >= -OFFSET_MAX_MINUTES &&
            taken->offset_minutes <= OFFSET_MAX_MINUTES) ||
           fail(e, ERR_INVALID, "a time out of range");
}

static bool may_have_thumbnails(const char *type, const struct render_request *request) {
    if (request->step == RENDER_STEP_POSTER)
        return text_equal(type, "video/mp4") || text_equal(type, "video/quicktime");
    return text_after(type, "image/") && !strchr(type, '+');
}

static bool check_picture(const struct render_answer *answer, const struct render_request *request,
                          struct picture *picture, struct err *e) {
    uint64_t pixels = (uint64_t)answer->width * answer->height;
    if (pixels == 0 || pixels > (uint64_t)request->max_pixels ||
        LARGER(answer->width, answer->height) > request->max_side)
        return fail(e, ERR_INVALID, "dimensions out of range");
    if (!may_have_thumbnails(picture->content_type, request))
        return fail(e, ERR_INVALID, "a picture of a type that has no pixels");
    picture->upright = (struct dimensions){answer->width, answer->height};
    return check_taken(answer, &picture->taken, e) && kind_check(answer, request, picture, e);
}

static bool check_outputs(const struct render_answer *answer, const uint8_t *bytes,
                          struct render_report *report, struct err *e) {
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        size_t size = answer->thumbnail_bytes[variant];
        if (!webp_check(bytes, size, variant_dimensions(variant, report->picture.upright), e))
            return false;
        report->thumbnails[variant] = (struct thumbnail){bytes, size};
        bytes += size;
    }
    report->veil = (struct veil){bytes, answer->veil_bytes};
    return report->veil.size == 0 || veil_is_sound(report->veil, INT64_MAX) ||
           fail(e, ERR_INVALID, "a misshapen veil");
}

bool render_check(const uint8_t *bytes, size_t size, const struct render_request *request,
                  struct render_report *report, struct err *e) {
    *report = (struct render_report){0};
    struct render_answer answer;
    if (size < sizeof answer) return fail(e, ERR_INVALID, "too few bytes");
    memcpy(&answer, bytes, sizeof answer);

    uint64_t output_bytes = answer.veil_bytes;
    for (int i = 0; i < VARIANT_COUNT; i++) output_bytes += answer.thumbnail_bytes[i];
    if (size - sizeof answer != output_bytes) return fail(e, ERR_INVALID, "a wrong length");
    if (!TEXT_IS_SOUND(answer.detail) || !TEXT_IS_SOUND(answer.content_type))
        return fail(e, ERR_INVALID, "text that is not printable");
    if (answer.content_type[0] && !is_content_type(answer.content_type))
        return fail(e, ERR_INVALID, "a misshapen content type");
    TEXT_COPY(report->picture.content_type, answer.content_type);

    if (answer.failure_class != FAILURE_NONE || answer.reason != REASON_NONE) {
        if (!is_failure_of_a_render(answer.failure_class, answer.reason) || output_bytes > 0)
            return fail(e, ERR_INVALID, "a failure that no render has");
        failure_set(&report->failure, answer.failure_class, answer.reason, "%s", answer.detail);
        return true;
    }
    if (answer.needs_bytes != 0) {
        report->needs_bytes = answer.needs_bytes;
        report->needs_at_worst_bytes = answer.needs_at_worst_bytes;
        return (answer.needs_bytes > request->memory_bytes && output_bytes == 0) ||
               fail(e, ERR_INVALID, "a need for memory that it had");
    }
    return check_picture(&answer, request, &report->picture, e) &&
           description_check(&answer, &report->description, e) &&
           check_outputs(&answer, bytes + sizeof answer, report, e);
}
