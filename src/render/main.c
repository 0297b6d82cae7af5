/* sleetgarden-render: the fork server around render_picture. */
#include <string.h>

#include "base/text.h"
#include "model/render_wire.h"
#include "render/redact/redact.h"
#include "render/render.h"
#include "sandbox/fork_server.h"

_Static_assert(RENDER_THUMBNAIL_COUNT == VARIANT_COUNT, "an answer holds every variant");

static bool prepare(char **arguments, struct preparation *preparation, struct err *e) {
    (void)arguments, (void)preparation, (void)e;
    render_prepare();
    return true;
}

static struct render_limits limits_of(const void *request_bytes) {
    struct render_request request;
    memcpy(&request, request_bytes, sizeof request);
    return (struct render_limits){.max_pixels = request.max_pixels,
                                  .max_side = request.max_side,
                                  .max_frames = request.max_frames,
                                  .is_preview = request.is_preview,
                                  .rotation = (int)request.rotation,
                                  .memory_bytes = request.memory_bytes,
                                  .only_metadata = request.only_metadata,
                                  .only_likeness = request.only_likeness,
                                  .ocr = request.ocr,
                                  .progress = request.progress};
}

static int64_t memory_bytes(const void *request) {
    return limits_of(request).memory_bytes;
}

static void add_description(struct render_answer *answer, const struct render_result *result) {
    const struct picture *picture = &result->picture;
    answer->kind = picture->kind;
    answer->text_hint = picture->text_hint;
    answer->frames = picture->frames;
    answer->duration_ms = picture->duration_ms;
    answer->thumb_hash_bytes = picture->thumb_hash.size;
    memcpy(answer->thumb_hash, picture->thumb_hash.bytes, picture->thumb_hash.size);

    answer->description = result->description;
    answer->likeness = result->likeness;
}

static void render(const struct work *work) {
    struct render_limits limits = limits_of(work->request);
    limits.outputs_fd = work->extra;
    struct render_result result;
    render_picture(work->input, &limits, &result);

    struct render_answer answer = {
        .failure_class = result.failure.class,
        .reason = result.failure.reason,
        .needs_bytes = result.needs_bytes,
        .needs_at_worst_bytes = result.needs_at_worst_bytes,
        .program_step = result.program_step,
        .taken = date_format(&result.picture.taken),
        .lesser_time = date_format(&result.picture.lesser_time),
        .width = result.picture.upright.width,
        .height = result.picture.upright.height,
    };
    TEXT_SET(answer.content_type, result.picture.content_type);
    TEXT_SET(answer.content_id, result.picture.content_id);
    TEXT_SET(answer.detail, result.failure.detail);
    add_description(&answer, &result);
    bool has_thumbnails = result.failure.class == FAILURE_NONE && result.needs_bytes == 0 &&
                          !limits.only_metadata && !limits.only_likeness &&
                          !ocr_wants_sheet(limits.ocr);
    for (int i = 0; has_thumbnails && i < VARIANT_COUNT; i++) {
        answer.thumbnail_bytes[i] = (uint32_t)result.thumbnails[i].size;
    }
    answer.sheet_size = result.sheet.size;
    answer.sheet_seems_turned = result.sheet.seems_turned;
    struct redaction redaction = {0};
    if (has_thumbnails && !limits.is_preview)
        redaction = redaction_of_file(work->input, result.picture.content_type);
    answer.redaction_bytes = (uint32_t)redaction.size;

    work_answer(work, &answer, sizeof answer);
    for (int i = 0; i < VARIANT_COUNT; i++) {
        work_answer(work, result.thumbnails[i].bytes, answer.thumbnail_bytes[i]);
    }
    work_answer(work, redaction.bytes, redaction.size);
    work_answer(work, result.sheet.samples,
                (size_t)answer.sheet_size.width * answer.sheet_size.height);
}

int main(int argc, char **argv) {
    (void)argc;
    static const struct worker_program program = {
        .name = "render",
        .purpose = "Sleetgarden's thumbnail maker: decodes each picture in a confined process.",
        .prepare = prepare,
        .memory_bytes = memory_bytes,
        .runs_commands = true,
        .work = render,
    };
    fork_server_main(&program, argv);
}
