/* Whatever the server accepts from a render's child is in range, and is exactly one outcome. The
 * scanner's answers and the parents' messages are fixed structs: only their texts are parsed. */
/* Runs on: sanitizers. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#include "fuzz.h"
#include "sandbox/message.h"
#include "validity.h"
#include "workers/render_check.h"

static void require_valid_picture(const struct picture *p, const struct render_request *request) {
    REQUIRE(p->upright.width > 0 && p->upright.width <= request->max_side);
    REQUIRE(p->upright.height > 0 && p->upright.height <= request->max_side);
    REQUIRE((int64_t)p->upright.width * p->upright.height <= request->max_pixels);
    REQUIRE(p->kind > KIND_UNKNOWN && p->kind < KIND_COUNT);
    REQUIRE((p->kind == KIND_VIDEO) == (request->progress.poster_runs > 0));
    REQUIRE(p->frames >= 0 && p->frames <= request->max_frames);
    REQUIRE(p->duration_ms >= 0 && p->duration_ms <= PLAYING_MAX_MS);
    REQUIRE(p->thumb_hash.size >= THUMB_HASH_MIN_BYTES &&
            p->thumb_hash.size <= THUMB_HASH_MAX_BYTES);
    require_valid_time(p->taken);
}

/* The thumbnails and the redaction must fill the rest of the answer. libwebp must either refuse
 * each thumbnail or agree on what it is. */
static void require_valid_thumbnails(const struct render_report *report, const uint8_t *at,
                                     const uint8_t *end) {
    for (enum variant v = 0; v < VARIANT_COUNT; v++) {
        struct thumbnail thumbnail = report->thumbnails[v];
        REQUIRE(thumbnail.bytes == at && thumbnail.size <= (size_t)(end - at));
        at += thumbnail.size;

        WebPBitstreamFeatures seen;
        if (WebPGetFeatures(thumbnail.bytes, thumbnail.size, &seen) != VP8_STATUS_OK) continue;
        struct dimensions size = variant_dimensions(v, report->picture.upright);
        REQUIRE(seen.width == (int)size.width && seen.height == (int)size.height);
        REQUIRE(!seen.has_animation);
    }
    REQUIRE(report->redaction.bytes == at && report->redaction.size == (size_t)(end - at));
    REQUIRE(at == end || redaction_is_valid(report->redaction, INT64_MAX));
}

static bool check_step(const uint8_t *bytes, size_t size, bool has_poster) {
    struct render_request request = {.max_pixels = 1000000,
                                     .max_side = 2000,
                                     .max_frames = 10,
                                     .memory_bytes = MIB,
                                     .progress.poster_runs = has_poster};
    struct render_report report;
    struct err e;
    if (!render_check(bytes, size, &request, &report, &e)) return false;

    require_valid_line(report.picture.content_type, sizeof report.picture.content_type);
    REQUIRE(!strpbrk(report.picture.content_type, " ;,\""));
    const struct failure *failure = &report.failure;
    if (failure->class != FAILURE_NONE) {
        REQUIRE(failure->class == FAILURE_TRANSIENT || failure->class == FAILURE_PERMANENT);
        REQUIRE(failure->reason >= REASON_UNSUPPORTED_FORMAT && failure->reason < REASON_COUNT);
        REQUIRE(report.needs_bytes == 0 && !report.thumbnails[0].bytes);
        require_valid_line(failure->detail, sizeof failure->detail);
    } else if (report.program_step.program != PROGRAM_NONE) {
        REQUIRE(report.needs_bytes > 0 && !report.thumbnails[0].bytes);
        REQUIRE(report.program_step.program == PROGRAM_POSTER || !has_poster);
    } else if (report.needs_bytes != 0) {
        REQUIRE(report.needs_bytes > request.memory_bytes && !report.thumbnails[0].bytes);
    } else {
        require_valid_picture(&report.picture, &request);
        require_valid_description(&report.description);
        require_valid_thumbnails(&report, bytes + sizeof(struct render_answer), bytes + size);
    }
    return true;
}

static void check_text_field(const uint8_t *bytes, size_t size) {
    if (message_text_is_valid((const char *)bytes, size))
        require_valid_line((const char *)bytes, size);
    if (size == 0) return;

    char *text = exact_copy(bytes, size);
    text[size - 1] = '\0';
    char field[32];
    TEXT_SET(field, text);
    REQUIRE(TEXT_IS_VALID(field));
    free(text);
}

static void check_answer(const uint8_t *bytes, size_t size) {
    check_text_field(bytes, size);
    check_step(bytes, size, false);
    check_step(bytes, size, true);
}

/* Each is 3 x 2 pixels, in another of WebP's forms. */
/* The lists of labels are most of an answer, and mostly zeros. So that mutations hit something
 * else too, an input has only the start of each. */
enum { LIST_START_BYTES = 64, LEFT_OUT_BYTES = LABELS_BYTES - LIST_START_BYTES };
static const size_t left_out_at[] = {
    offsetof(struct render_answer, description.tags) + LIST_START_BYTES,
    offsetof(struct render_answer, description.people) + LIST_START_BYTES};

static void check(const uint8_t *bytes, size_t size) {
    static const uint8_t zeros[LEFT_OUT_BYTES];
    struct buffer whole = {0};
    for (size_t i = 0; i < COUNT(left_out_at) && size >= left_out_at[i] - whole.size; i++) {
        size_t count = left_out_at[i] - whole.size;
        buffer_add(&whole, bytes, count);
        buffer_add(&whole, zeros, sizeof zeros);
        bytes += count;
        size -= count;
    }
    buffer_add(&whole, bytes, size);
    uint8_t *exact = exact_copy(whole.bytes, whole.size);
    check_answer(exact, whole.size);
    free(exact);
    buffer_release(&whole);
}

static void add_thumbnails(struct buffer *b, struct render_answer *answer) {
    for (enum variant v = 0; v < VARIANT_COUNT; v++) {
        struct buffer form = {0};
        ADD(&form, "WEBP");
        if (v == VARIANT_L) {
            add_riff_chunk(&form, "VP8X", "\x10\0\0\0\2\0\0\1\0\0", 10);
            add_riff_chunk(&form, "ALPH", "\0", 1);
        }
        if (v == VARIANT_S)
            add_riff_chunk(&form, "VP8L", "\x2f\2\x40\0\0", 5);
        else
            add_riff_chunk(&form, "VP8 ", "\x10\0\0\x9d\x01\x2a\3\0\2\0", 10);
        add_riff_chunk(b, "RIFF", form.bytes, form.size);
        answer->thumbnail_bytes[v] = 8 + (uint32_t)form.size;
        buffer_release(&form);
    }
}

static void seed_answer(struct render_answer answer, bool has_poster) {
    struct buffer b = {0};
    buffer_add(&b, &answer, sizeof answer);
    if (answer.width > 0) add_thumbnails(&b, &answer);
    memcpy(b.bytes, &answer, sizeof answer);
    REQUIRE(check_step((uint8_t *)b.bytes, b.size, has_poster));
    for (size_t i = COUNT(left_out_at); i-- > 0;) {
        char *gap = b.bytes + left_out_at[i];
        b.size -= LEFT_OUT_BYTES;
        memmove(gap, gap + LEFT_OUT_BYTES, b.size - left_out_at[i]);
    }
    seed_add_buffer(&b);
}

static void add_seeds(void) {
    static const struct render_answer failure = {
        .failure_class = FAILURE_PERMANENT, .reason = REASON_CORRUPT, .detail = "It is damaged."};
    static const struct render_answer need = {.needs_bytes = 2 * MIB, .content_type = "image/png"};
    static const struct render_answer photo = {.content_type = "image/jpeg",
                                               .width = 3,
                                               .height = 2,
                                               .kind = KIND_PHOTO,
                                               .frames = 1,
                                               .thumb_hash_bytes = 21,
                                               .taken = {"2023-11-14T22:13:20.250+01:00"},
                                               .lesser_time = {"2023-11"},
                                               .description.exposure.iso = 100,
                                               .description.exposure.f_number = 2.8,
                                               .description.place.latitude = 52.5,
                                               .description.tags = "a/b\nc\n",
                                               .description.caption =
                                                   "H\xc3\xa9ron \xf0\x9f\x90\xa6"};
    static const struct render_answer video = {.content_type = "video/mp4",
                                               .width = 3,
                                               .height = 2,
                                               .kind = KIND_VIDEO,
                                               .duration_ms = 1000,
                                               .thumb_hash_bytes = 21};
    SEED("Eicar-Test-Signature, with H\xc3\xa9ron\x1b[0m\0");
    seed_answer(failure, false);
    seed_answer(need, false);
    seed_answer((struct render_answer){.needs_bytes = 1,
                                       .program_step = {PROGRAM_PROBE},
                                       .content_type = "video/dv"},
                false);
    seed_answer(photo, false);
    seed_answer(video, true);
}

const struct target target = {add_seeds, check, .rounds = 50000};
