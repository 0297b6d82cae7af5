#include "render/image/encode.h"

#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

/* Method 2 skips libwebp's rate-distortion search, which takes over half of the default's time.
 * Full deblocking wins back a part of the quality, for neither time nor bytes. */
enum { QUALITY = 80, METHOD = 2, DEBLOCKING = 100 };

/* Lossy WebP halves the resolution of colour, which smears coloured text. So a graphic is encoded
 * without loss, unless that takes more than EXACT_BITS_PER_PIXEL, as it does if it contains
 * photographs. */
enum {
    EXACT_BITS_PER_PIXEL = 2,
    EXACT_SPARE_BYTES = 8 * KIB,
    EXACT_EFFORT = 1,
    SHARP_QUALITY = 90
};

/* libwebp documents no bounds on its memory. These are its measured peaks on noise, plus about
 * half. */
enum { OPAQUE_BYTES_PER_PIXEL = 12, GRAPHIC_BYTES_PER_PIXEL = 40, ALPHA_BYTES_PER_PIXEL = 64 };

uint64_t encode_memory_bytes(struct dimensions size, bool has_alpha, bool may_be_graphic) {
    uint64_t pixels = (uint64_t)size.width * size.height;
    if (has_alpha) return pixels * ALPHA_BYTES_PER_PIXEL;
    return pixels * (may_be_graphic ? GRAPHIC_BYTES_PER_PIXEL : OPAQUE_BYTES_PER_PIXEL);
}

static void lend_yuv(WebPPicture *picture, const struct image *image) {
    picture->y = image->planes[0].samples;
    picture->u = image->planes[1].samples;
    picture->v = image->planes[2].samples;
    picture->y_stride = (int)image->planes[0].grid.x.count;
    picture->uv_stride = (int)image->planes[1].grid.x.count;
}

static bool pack_argb(WebPPicture *picture, const struct image *image) {
    picture->use_argb = true;
    if (!WebPPictureAlloc(picture)) return false;

    const struct plane *planes = image->planes;
    size_t at = 0;
    for (size_t y = 0; y < image->size.height; y++) {
        uint32_t *row = picture->argb + y * (size_t)picture->argb_stride;
        for (size_t x = 0; x < image->size.width; x++, at++) {
            uint32_t alpha = image->channels == CHANNELS_RGBA ? planes[3].samples[at] : 255;
            row[x] = alpha;
            for (size_t c = 0; c < 3; c++) {
                row[x] = row[x] << 8 | unpremultiply(planes[c].samples[at], alpha);
            }
        }
    }
    return true;
}

static bool encode(const struct image *image, const WebPConfig *config,
                   struct render_thumbnail *thumbnail) {
    WebPPicture picture;
    if (!WebPPictureInit(&picture)) return false;

    WebPMemoryWriter file;
    WebPMemoryWriterInit(&file);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &file;
    picture.width = (int)image->size.width;
    picture.height = (int)image->size.height;

    bool ok = true;
    if (image->channels == CHANNELS_YUV) {
        lend_yuv(&picture, image);
    } else {
        ok = pack_argb(&picture, image);
    }
    ok = ok && WebPEncode(config, &picture);
    WebPPictureFree(&picture);
    *thumbnail = (struct render_thumbnail){file.mem, file.size};
    return ok;
}

static bool configure_lossy(WebPConfig *config, float quality) {
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, quality)) return false;
    config->method = METHOD;
    config->filter_strength = DEBLOCKING;
    return true;
}

bool encode_photo(const struct image *image, struct render_thumbnail *thumbnail) {
    WebPConfig config;
    return configure_lossy(&config, QUALITY) && encode(image, &config, thumbnail);
}

bool encode_graphic(const struct image *image, struct render_thumbnail *thumbnail) {
    WebPConfig config;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, EXACT_EFFORT) ||
        !encode(image, &config, thumbnail)) {
        return false;
    }
    size_t pixels = plane_bytes(&image->planes[0]);
    if (thumbnail->size <= pixels * EXACT_BITS_PER_PIXEL / 8 + EXACT_SPARE_BYTES) return true;

    encode_release(thumbnail);
    if (!configure_lossy(&config, SHARP_QUALITY)) return false;
    config.use_sharp_yuv = true;
    return encode(image, &config, thumbnail);
}

bool encode_copy(struct render_thumbnail from, struct render_thumbnail *thumbnail) {
    uint8_t *bytes = WebPMalloc(from.size);
    if (bytes)
        *thumbnail = (struct render_thumbnail){memcpy(bytes, from.bytes, from.size), from.size};
    return bytes != NULL;
}

void encode_release(struct render_thumbnail *thumbnail) {
    WebPFree(thumbnail->bytes);
    *thumbnail = (struct render_thumbnail){0};
}

/* libwebp probes the processor and fills its tables on first use, so this encodes a tiny image. If
 * that fails, the first real image does the work instead. */
void encode_prepare(void) {
    struct image image = image_plan(CHANNELS_RGBA, (struct dimensions){16, 16}, UPRIGHT);
    struct render_thumbnail thumbnail = {0};
    bool encoded = image_allocate(&image) && encode_photo(&image, &thumbnail);
    (void)encoded;
    encode_release(&thumbnail);
    image_release(&image);
}
