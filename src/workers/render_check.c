#include "workers/render_check.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "model/annotations.h"
#include "model/names/labels.h"
#include "model/video/containers.h"
#include "sandbox/message.h"
#include "workers/webp_check.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

_Static_assert(sizeof((struct render_answer *)0)->thumb_hash >= THUMB_HASH_MAX_BYTES,
               "an answer holds any ThumbHash");

/* Checks only that the type is well formed, and so is safe in an HTTP header. Whether a browser may
 * display that type is decided in app/photos/download_source.c. */
static bool is_content_type(const char *text) {
    size_t kind = strspn(text, LETTERS);
    if (kind == 0 || text[kind] != '/') return false;
    const char *subtype = text + kind + 1;
    return subtype[0] && subtype[strspn(subtype, LETTERS "0123456789.+-")] == '\0';
}

/* The failures that a child may report. It may not claim that a file is malware, or that the
 * failure should cost no attempt. */
static bool is_failure_of_a_render(uint32_t class, uint32_t reason) {
    if (class == FAILURE_TRANSIENT)
        return reason == REASON_OUT_OF_MEMORY || reason == REASON_PAYLOAD_MISSING;
    return class == FAILURE_PERMANENT && reason_is_unrenderable(reason);
}

static bool check_time(const struct time_text *sent, struct taken_time *time, struct err *e) {
    return (TEXT_IS_VALID(sent->text) && (!*sent->text || date_parse(sent->text, time))) ||
           fail(e, ERR_INVALID, "a misshapen time");
}

/* Checks the fields that pairing uses. They come with every answer, even a failure, because a file
 * without thumbnails can be a companion too. */
static bool check_pairing_fields(const struct render_answer *answer, struct picture *picture,
                                 struct err *e) {
    if (!TEXT_IS_VALID(answer->content_id) ||
        (*answer->content_id && !content_id_is_valid(answer->content_id)))
        return fail(e, ERR_INVALID, "a misshapen content identifier");
    if (answer->duration_ms < 0 || answer->duration_ms > PLAYING_MAX_MS)
        return fail(e, ERR_INVALID, "a duration out of range");
    TEXT_COPY(picture->content_id, answer->content_id);
    picture->duration_ms = answer->duration_ms;
    return check_time(&answer->taken, &picture->taken, e) &&
           check_time(&answer->lesser_time, &picture->lesser_time, e);
}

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

static bool check_kind(const struct render_answer *answer, const struct render_request *request,
                       struct picture *picture, struct err *e) {
    bool is_video = text_after(picture->content_type, "video/") != NULL;
    bool is_document = text_equal(picture->content_type, PDF_CONTENT_TYPE);
    if (answer->kind == KIND_UNKNOWN || answer->kind >= KIND_COUNT ||
        is_video != (answer->kind == KIND_VIDEO) || is_document != (answer->kind == KIND_DOCUMENT))
        return fail(e, ERR_INVALID, "a kind that its type cannot have");
    if (!frames_suit_kind(answer, request->max_frames))
        return fail(e, ERR_INVALID, "frames or a duration that its kind cannot have");
    picture->kind = (enum kind)answer->kind;
    picture->frames = answer->frames;
    return check_thumb_hash(answer, &picture->thumb_hash, e);
}

static bool may_have_thumbnails(const char *type, const struct render_request *request) {
    if (request->progress.poster_runs > 0) return container_of(type);
    if (request->progress.page_runs > 0) return text_equal(type, PDF_CONTENT_TYPE);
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
    return check_kind(answer, request, picture, e);
}

/* Whether a text ends within its array, and is one line of valid UTF-8. */
static bool is_line(const char *text, size_t capacity) {
    if (!memchr(text, '\0', capacity)) return false;
    struct arena arena = {0};
    bool is_valid = text_equal(text_repair(&arena, text, capacity - 1), text);
    arena_release(&arena);
    return is_valid;
}
#define IS_LINE(array) is_line(array, sizeof(array))

/* A caption may also have line feeds. */
static bool is_caption(const char text[CAPTION_BYTES]) {
    char line[CAPTION_BYTES];
    for (size_t i = 0; i < sizeof line; i++) line[i] = (char)(text[i] == '\n' ? ' ' : text[i]);
    return IS_LINE(line);
}

/* Whether a text ends within its array, and is a list of model/names/labels.h. */
static bool is_label_list(const char list[LABELS_BYTES]) {
    if (!memchr(list, '\0', LABELS_BYTES)) return false;
    int count = 0;
    for (struct label label;
         strcspn(list, "\n") <= LABEL_MAX_BYTES && labels_next(&list, &label);) {
        if (!*label.text || !IS_LINE(label.text) || ++count > LABELS_MAX) return false;
    }
    return !*list;
}

static bool is_rating(struct optional_int rating) {
    if (rating.is_set == 1) return rating.value >= 0 && rating.value <= RATING_MAX;
    return rating.is_set == 0 && rating.value == 0;
}

/* A range past the end of the file does no harm: ffmpeg finds nothing there. */
static bool is_clip(struct clip clip) {
    if (clip.offset == 0)
        return clip.size_bytes == 0 && clip.playback >= 0 && clip.playback < PLAYBACK_COUNT;
    return clip.playback == PLAYBACK_COPY && SMALLER(clip.offset, clip.size_bytes) > 0 &&
           LARGER(clip.offset, clip.size_bytes) < 1024 * GIB;
}

/* Every member of struct description needs a check here. */
static bool check_description(const struct description *description, struct err *e) {
    const struct exposure *exposure = &description->exposure;
    if (!exposure_number_is_valid(exposure->seconds) ||
        !exposure_number_is_valid(exposure->f_number) ||
        !exposure_number_is_valid(exposure->focal_length_mm) ||
        !exposure_number_is_valid(exposure->iso) || exposure->iso != round(exposure->iso))
        return fail(e, ERR_INVALID, "an exposure out of range");
    if (!place_is_valid(description->place)) return fail(e, ERR_INVALID, "a place off the earth");
    if (!is_clip(description->clip)) return fail(e, ERR_INVALID, "a misshapen clip");
    if (description->is_screenshot != 0 && description->is_screenshot != 1)
        return fail(e, ERR_INVALID, "a flag out of range");
    if (description->orientation < 0 || description->orientation > 8)
        return fail(e, ERR_INVALID, "an orientation out of range");
    if (!is_rating(description->rating)) return fail(e, ERR_INVALID, "a rating out of range");
    if (!is_label_list(description->tags) || !is_label_list(description->people))
        return fail(e, ERR_INVALID, "a misshapen list of tags or people");
    return (IS_LINE(description->camera) && IS_LINE(description->title) &&
            IS_LINE(description->lens) && is_caption(description->caption)) ||
           fail(e, ERR_INVALID, "text that is not a line of UTF-8");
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
    report->redaction = (struct redaction){bytes, answer->redaction_bytes};
    return report->redaction.size == 0 || redaction_is_valid(report->redaction, INT64_MAX) ||
           fail(e, ERR_INVALID, "a misshapen redaction");
}

/* ffprobe runs at most once, and before ffmpeg, which runs only a few times. pdftoppm runs once. */
static bool check_program_step(const struct render_answer *answer,
                               const struct render_request *request, struct err *e) {
    struct program_step step = answer->program_step;
    struct program_progress done = request->progress;
    if (step.program == PROGRAM_PAGE) {
        bool is_first = done.probe_bytes == 0 && done.poster_runs == 0 && done.page_runs == 0;
        return (is_first && text_equal(answer->content_type, PDF_CONTENT_TYPE) &&
                answer->needs_bytes > 0) ||
               fail(e, ERR_INVALID, "a need for a program that it may not have");
    }
    bool is_due = step.program == PROGRAM_PROBE
                      ? done.probe_bytes == 0 && done.poster_runs == 0
                      : step.program == PROGRAM_POSTER && done.poster_runs < RENDER_POSTER_RUNS_MAX;
    return (is_due && done.page_runs == 0 && container_of(answer->content_type) &&
            answer->needs_bytes > 0 && step.at_ms >= 0 && step.at_ms <= PLAYING_MAX_MS) ||
           fail(e, ERR_INVALID, "a need for a program that it may not have");
}

static bool check_preview(const struct render_answer *answer, struct thumbnail webp,
                          struct render_report *report, struct err *e) {
    struct dimensions upright = {answer->width, answer->height};
    if (upright.width == 0 || upright.height == 0)
        return fail(e, ERR_INVALID, "dimensions out of range");
    report->thumbnails[VARIANT_L] = webp;
    return webp_check(webp.bytes, webp.size, preview_dimensions(upright), e);
}

static bool check_sheet_size(struct dimensions size, const struct render_request *request,
                             struct err *e) {
    if (size.width == 0 && size.height == 0) return true;
    return (ocr_wants_sheet(request->ocr) && SMALLER(size.width, size.height) > 0 &&
            LARGER(size.width, size.height) <= SHEET_MAX_SIDE &&
            size.width * size.height <= SHEET_MAX_PIXELS) ||
           fail(e, ERR_INVALID, "a sheet of a wrong size");
}

bool render_check(const uint8_t *bytes, size_t size, const struct render_request *request,
                  struct render_report *report, struct err *e) {
    *report = (struct render_report){0};
    struct render_answer answer;
    if (size < sizeof answer) return fail(e, ERR_INVALID, "too few bytes");
    memcpy(&answer, bytes, sizeof answer);

    uint64_t output_bytes = answer.redaction_bytes;
    for (int i = 0; i < VARIANT_COUNT; i++) output_bytes += answer.thumbnail_bytes[i];
    if (!check_sheet_size(answer.sheet_size, request, e)) return false;
    uint64_t sheet_bytes = (uint64_t)answer.sheet_size.width * answer.sheet_size.height;
    if (size - sizeof answer != output_bytes + sheet_bytes)
        return fail(e, ERR_INVALID, "a wrong length");
    if (!TEXT_IS_VALID(answer.detail) || !TEXT_IS_VALID(answer.content_type))
        return fail(e, ERR_INVALID, "text that is not printable");
    if (answer.content_type[0] && !is_content_type(answer.content_type))
        return fail(e, ERR_INVALID, "a misshapen content type");
    TEXT_COPY(report->picture.content_type, answer.content_type);
    if (!check_pairing_fields(&answer, &report->picture, e)) return false;
    if (!check_description(&answer.description, e)) return false;
    report->description = answer.description;
    report->likeness = answer.likeness;
    if (answer.text_hint >= HINT_COUNT) return fail(e, ERR_INVALID, "a hint out of range");
    report->picture.text_hint = (enum text_hint)answer.text_hint;
    report->sheet = (struct sheet){answer.sheet_size, bytes + sizeof answer + output_bytes,
                                   answer.sheet_seems_turned != 0};

    if (answer.failure_class != FAILURE_NONE || answer.reason != REASON_NONE) {
        if (!is_failure_of_a_render(answer.failure_class, answer.reason) || output_bytes > 0)
            return fail(e, ERR_INVALID, "a failure that no render has");
        failure_set(&report->failure, answer.failure_class, answer.reason, "%s", answer.detail);
        return true;
    }
    if (answer.needs_bytes != 0) {
        report->needs_bytes = answer.needs_bytes;
        report->needs_at_worst_bytes = answer.needs_at_worst_bytes;
        report->program_step = answer.program_step;
        if (answer.program_step.program != PROGRAM_NONE)
            return check_program_step(&answer, request, e);
        return (answer.needs_bytes > request->memory_bytes && output_bytes == 0) ||
               fail(e, ERR_INVALID, "a need for memory that it had");
    }
    if (request->is_preview)
        return check_preview(&answer, (struct thumbnail){bytes + sizeof answer, output_bytes},
                             report, e);
    if (request->only_metadata || request->only_likeness || ocr_wants_sheet(request->ocr))
        return output_bytes == 0 || fail(e, ERR_INVALID, "thumbnails that were not asked for");
    return check_picture(&answer, request, &report->picture, e) &&
           check_outputs(&answer, bytes + sizeof answer, report, e);
}
