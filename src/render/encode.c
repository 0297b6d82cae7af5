#include "render/encode.h"

#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

/* Method 2 skips libwebp's rate-distortion search, which takes over half of the default's time.
 * Full deblocking wins back a part of the quality, for neither time nor bytes. */
enum { QUALITY = 80, METHOD = 2, DEBLOCKING = 100 };

/* libwebp states no bounds. These are its measured peaks on noise, and about half again. */
enum { OPAQUE_BYTES_PER_PIXEL = 12, ALPHA_BYTES_PER_PIXEL = 64 };

uint64_t encode_memory_bytes(struct dimensions size, bool has_alpha) {
    uint64_t pixels = (uint64_t)size.width * size.height;
    return pixels * (has_alpha ? ALPHA_BYTES_PER_PIXEL : OPAQUE_BYTES_PER_PIXEL);
}

static void lend_yuv(WebPPicture *picture, const struct image *image) {
    picture->y = image->planes[0].samples;
    picture->u = image->planes[1].samples;
    picture->v = image->planes[2].samples;
    picture->y_stride = (int)image->planes[0].grid.x.count;
    picture->uv_stride = (int)image->planes[1].grid.x.count;
}

/* The filter's ringing can leave a colour above its alpha. */
static uint32_t unpremultiply(uint32_t colour, uint32_t alpha) {
    if (alpha == 0 || alpha == 255) return colour;
    return SMALLER((colour * 255 + alpha / 2) / alpha, 255);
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
            row[x] = alpha << 24 | unpremultiply(planes[0].samples[at], alpha) << 16 |
                     unpremultiply(planes[1].samples[at], alpha) << 8 |
                     unpremultiply(planes[2].samples[at], alpha);
        }
    }
    return true;
}

bool encode_thumbnail(const struct image *image, struct render_thumbnail *thumbnail) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, QUALITY) || !WebPPictureInit(&picture)) {
        return false;
    }
    config.method = METHOD;
    config.filter_strength = DEBLOCKING;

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
    ok = ok && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    *thumbnail = (struct render_thumbnail){file.mem, file.size};
    return ok;
}

void encode_release(struct render_thumbnail *thumbnail) {
    WebPFree(thumbnail->bytes);
    *thumbnail = (struct render_thumbnail){0};
}

/* libwebp probes the processor and fills its tables on first use. If this fails, it does so then.
 */
void encode_prepare(void) {
    struct image image = image_plan(CHANNELS_RGBA, (struct dimensions){16, 16}, UPRIGHT);
    struct render_thumbnail thumbnail = {0};
    bool encoded = image_allocate(&image) && encode_thumbnail(&image, &thumbnail);
    (void)encoded;
    encode_release(&thumbnail);
    image_release(&image);
}
