/* The steps of a render: detect the file's type, let its decoder probe it, and check that the
 * granted memory is enough. Then decode it once, shrinking it to the largest thumbnail on the way,
 * and make each smaller thumbnail from the one before. */
#include "render/render.h"
#include "model/names/labels.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "model/edits/rotation.h"
#include "model/render_wire.h"
#include "render/file_type.h"
#include "render/image/encode.h"
#include "render/image/likeness.h"
#include "render/image/thumbhash.h"
#include "render/metadata/kind.h"
#include "render/metadata/text.h"
#include "render/text/examine.h"
#include "render/threads.h"
#include "render/video/motion_photo.h"

/* For the source's window, EXIF, the codecs' tables, the stacks, and what malloc rounds up. */
#define FIXED_MEMORY_BYTES (METADATA_MEMORY_BYTES + 6 * MIB)

void render_prepare(void) {
    tzset(); /* timegm would read the time zone's file */
    line_prepare();
    threads_prepare();
    encode_prepare();
    file_type_prepare_decoders();
}

/* A preview is always lossy, since encoding so many pixels without loss takes seconds. */
static uint64_t preview_encoding_bytes(const struct decoding *d) {
    if (!d->limits->is_preview) return 0;
    return encode_memory_bytes(decoding_target(d), d->raster.layout == LAYOUT_RGBA, false);
}

/* Adds up every allocation as if none were freed, so the total holds however malloc arranges the
 * heap. */
static int64_t memory_needed(const struct decoding *d) {
    uint64_t bytes = FIXED_MEMORY_BYTES + canvas_memory_bytes(&d->raster, decoding_target(d));
    bytes += colour_memory_bytes(&d->colour);
    bytes += text_examine_memory_bytes(d->limits->ocr, decoding_target(d));
    if (d->limits->is_preview || ocr_wants_sheet(d->limits->ocr))
        return (int64_t)(bytes + preview_encoding_bytes(d) + d->memory_bytes);
    for (enum variant v = 0; v < VARIANT_COUNT; v++) {
        struct dimensions size = variant_dimensions(v, d->size);
        bytes += encode_memory_bytes(size, d->raster.layout == LAYOUT_RGBA, d->is_lossless);
        if (v != VARIANT_L) bytes += (uint64_t)size.width * size.height * PLANES_MAX;
    }
    return (int64_t)(bytes + d->memory_bytes);
}

/* The file's own orientation, and then the rotation that was asked for. */
static struct orientation shown_orientation(const struct decoding *d) {
    int own = (int)orientation_to_exif(d->metadata.orientation);
    return orientation_from_exif((unsigned)rotation_of_orientation(d->limits->rotation, own));
}

static bool decode_largest(const struct decoder *decoder, struct decoding *d, struct image *image) {
    struct canvas *canvas = canvas_open(&d->raster, decoding_target(d), shown_orientation(d));
    if (!canvas) return decoding_out_of_memory(d);
    bool ok =
        decoder->decode(d, canvas) && (canvas_finish(canvas, image) || decoding_out_of_memory(d));
    canvas_close(canvas);
    if (!ok) return false;

    if (!colour_convert(&d->colour, image)) return decoding_out_of_memory(d);
    d->is_graphic = d->is_lossless && image_is_flat(image);
    return true;
}

/* The largest thumbnail takes three times as long to encode as the others, so those are made on a
 * second thread meanwhile. */
struct encoding {
    const struct image *largest;
    bool (*encode)(const struct image *, struct render_thumbnail *);
    struct ocr_request ocr;
    struct render_result *result;
    bool has_largest;
    bool has_smaller;
};

static void encode_largest(void *context) {
    struct encoding *e = context;
    e->has_largest = e->encode(e->largest, &e->result->thumbnails[VARIANT_L]);
}

/* Nothing is enlarged, so a small picture has the same thumbnail for several variants. */
static bool repeats_the_larger(const struct render_result *result, enum variant variant) {
    struct dimensions size = variant_dimensions(variant, result->picture.upright);
    struct dimensions larger = variant_dimensions(variant + 1, result->picture.upright);
    return size.width == larger.width && size.height == larger.height;
}

static void encode_smaller(void *context) {
    struct encoding *e = context;
    struct render_result *result = e->result;
    struct image images[VARIANT_L] = {0};
    const struct image *last = e->largest;
    bool ok = true;
    for (enum variant v = VARIANT_L; ok && v-- > 0;) {
        if (repeats_the_larger(result, v)) continue;
        ok = image_resize(last, variant_dimensions(v, result->picture.upright), &images[v]) &&
             e->encode(&images[v], &result->thumbnails[v]);
        last = &images[v];
    }
    if (ok) result->picture.thumb_hash = thumb_hash_of(last);
    const struct image *medium = images[VARIANT_M].plane_count ? &images[VARIANT_M] : e->largest;
    ok = ok && likeness_of(medium, &result->likeness);
    if (ok && e->ocr.purpose == OCR_HINT_TOO)
        ok = text_examine(e->largest, e->ocr, &result->picture.text_hint, &result->sheet);
    for (size_t i = 0; i < COUNT(images); i++) image_release(&images[i]);
    e->has_smaller = ok;
}

static bool encode_all(const struct decoding *d, const struct image *largest,
                       struct render_result *result) {
    struct encoding e = {.largest = largest,
                         .encode = d->is_graphic ? encode_graphic : encode_photo,
                         .result = result};
    if (result->picture.kind != KIND_VIDEO && result->picture.kind != KIND_DOCUMENT)
        e.ocr = d->limits->ocr;
    threads_run_both(encode_largest, encode_smaller, &e);
    bool ok = e.has_largest && e.has_smaller;
    for (enum variant v = VARIANT_L; ok && v-- > 0;) {
        if (repeats_the_larger(result, v))
            ok = encode_copy(result->thumbnails[v + 1], &result->thumbnails[v]);
    }
    return ok;
}

static bool make_outputs(const struct decoding *d, const struct image *image,
                         struct render_result *result) {
    if (d->limits->only_likeness) return likeness_of(image, &result->likeness);
    if (d->limits->is_preview) return encode_photo(image, &result->thumbnails[VARIANT_L]);
    if (ocr_wants_sheet(d->limits->ocr))
        return text_examine(image, d->limits->ocr, &result->picture.text_hint, &result->sheet);
    return encode_all(d, image, result);
}

static void report_picture(const struct decoding *d, struct render_result *result) {
    struct picture *picture = &result->picture;
    picture->upright = orientation_apply(shown_orientation(d), d->size);
    picture->kind = kind_of(d, picture);
    picture->frames = picture->kind == KIND_VIDEO ? 0 : LARGER(d->frames, 1);
}

/* The server pairs companions, such as a RAW file and its JPEG, by these fields. So they are
 * reported even if there are no thumbnails. */
static void report_pairing_fields(const struct decoding *d, struct picture *picture) {
    picture->taken = d->metadata.taken;
    picture->lesser_time = d->metadata.lesser_time;
    picture->duration_ms = d->duration_ms;
    TEXT_COPY(picture->content_id, d->metadata.content_id);
}

static void render_probed(const struct decoder *decoder, struct decoding *d,
                          struct render_result *result) {
    /* The estimate is raised above the first grant, so that the first attempt always returns here
     * and tells the server the worst case, which it needs if the estimate proves too low. */
    int64_t worst = memory_needed(d);
    uint64_t unlikely = d->unlikely_bytes + preview_encoding_bytes(d) / 2; /* only noise needs it */
    int64_t guess = LARGER(worst - (int64_t)unlikely, RENDER_FIRST_GRANT_BYTES + 1);
    int64_t needed = SMALLER(guess, worst);
    if (needed > d->limits->memory_bytes) {
        result->needs_bytes = needed;
        result->needs_at_worst_bytes = worst > needed ? worst : 0;
        return;
    }

    struct image image = {0};
    if (decode_largest(decoder, d, &image)) {
        report_picture(d, result);
        if (!make_outputs(d, &image, result)) decoding_out_of_memory(d);
    }
    image_release(&image);
}

static void render_with(const struct decoder *decoder, struct decoding *d,
                        struct render_result *result) {
    d->state = calloc(1, LARGER(decoder->state_bytes, 1));
    if (!d->state) {
        decoding_out_of_memory(d);
        return;
    }
    bool is_probed = decoder->probe(d) && !d->limits->only_metadata;
    result->needs_bytes = d->needs_bytes;
    result->program_step = d->program_step;
    while (is_probed) {
        render_probed(decoder, d, result);
        bool may_fall_back = decoder->fall_back && d->failure->class == FAILURE_PERMANENT;
        is_probed = may_fall_back && decoder->fall_back(d);
    }
    if (decoder->release) decoder->release(d);
    free(d->state);
    free(d->colour.profile);
}

void render_picture(int fd, const struct render_limits *limits, struct render_result *result) {
    *result = (struct render_result){0};
    struct decoding d = {.limits = limits, .failure = &result->failure};
    source_init(&d.source, fd);

    struct file_type type = file_type_of(&d.source);
    d.content_type = type.content_type;
    TEXT_COPY(result->picture.content_type, type.content_type);
    d.metadata.description.clip = motion_photo_find(&d.source, type.content_type);
    if (type.decoder) {
        render_with(type.decoder, &d, result);
    } else {
        decoding_unsupported(&d, type.description);
    }
    TEXT_COPY(result->picture.content_type, d.content_type);
    report_pairing_fields(&d, &result->picture);
    result->description = d.metadata.description;
    labels_drop_repeats(result->description.tags);
    labels_drop_repeats(result->description.people);
    if (!result->description.orientation) /* a decoder sets it if it turns the pixels otherwise */
        result->description.orientation = orientation_to_exif(d.metadata.orientation);

    /* A failed read looks like the end of the file to a decoder, but is no fault of the picture. */
    if (d.source.error) {
        result->needs_bytes = 0;
        failure_set(&result->failure, FAILURE_TRANSIENT, REASON_PAYLOAD_MISSING,
                    "The original could not be read: %s.", strerror(d.source.error));
    }
    if (result->failure.class != FAILURE_NONE) render_result_release(result);
}

void render_result_release(struct render_result *result) {
    for (size_t v = 0; v < VARIANT_COUNT; v++) encode_release(&result->thumbnails[v]);
    free((void *)result->sheet.samples);
    result->sheet = (struct sheet){0};
}
