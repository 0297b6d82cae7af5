/* The conversion chooses a profile that fits the image, checks whether it differs from sRGB at all,
 * and if so passes the image through lcms2 a row at a time. The image keeps its form, so YUV stays
 * YUV. */
#include "render/image/colour.h"

#include <stdlib.h>
#include <string.h>

#include "render/image/colour_profile.h"

/* A row is packed at four bytes a pixel, whatever the channels. lcms2 leaves a spare one alone. */
enum { PIXEL_BYTES = 4 };
#define TYPE_GRAY_PADDED (TYPE_GRAY_8 | EXTRA_SH(3))

uint64_t colour_memory_bytes(const struct colour_space *space) {
    enum { PROFILE_COPIES = 9 }; /* lcms2 widens 8-bit tables, and copies them as it links them */
    return 2 * MIB + PROFILE_COPIES * space->profile_size;
}

static bool is_grey(const struct image *image) {
    const struct plane *planes = image->planes;
    for (size_t i = 0; i < plane_bytes(&planes[1]); i++) {
        uint8_t neutral = image->channels == CHANNELS_YUV ? 128 : planes[0].samples[i];
        if (planes[1].samples[i] != neutral || planes[2].samples[i] != neutral) return false;
    }
    return true;
}

/* Returns lcms2's pixel format for the image, or 0 if the profile is for other channels. */
static cmsUInt32Number format_for(cmsHPROFILE profile, const struct image *image) {
    cmsColorSpaceSignature space = cmsGetColorSpace(profile);
    if (image->channels == CHANNELS_CMYK) return space == cmsSigCmykData ? TYPE_CMYK_8 : 0;
    if (space == cmsSigGrayData) return is_grey(image) ? TYPE_GRAY_PADDED : 0;
    return space == cmsSigRgbData ? TYPE_RGBA_8 : 0;
}

static cmsHTRANSFORM link_to_srgb(cmsHPROFILE from, cmsUInt32Number format, cmsUInt32Number flags) {
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    if (!srgb) return NULL;
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, format, srgb, TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC,
                           flags | cmsFLAGS_BLACKPOINTCOMPENSATION);
    cmsCloseProfile(srgb);
    return transform;
}

/* sRGB profiles come under many names, so one is recognised by leaving 64 test colours unchanged.
 * The test skips lcms2's optimised tables, which are slow to build. */
static bool acts_as_srgb(cmsHPROFILE profile, cmsUInt32Number format) {
    static const uint8_t levels[] = {24, 80, 160, 232};
    enum { LEVELS = COUNT(levels), TOLERANCE = 2 };
    if (format == TYPE_CMYK_8) return false;
    cmsHTRANSFORM probe = link_to_srgb(profile, format, cmsFLAGS_NOOPTIMIZE);
    if (!probe) return false;

    bool same = true;
    for (size_t i = 0; same && i < (size_t)LEVELS * LEVELS * LEVELS; i++) {
        uint8_t in[PIXEL_BYTES] = {levels[i % LEVELS], levels[i / LEVELS % LEVELS],
                                   levels[i / LEVELS / LEVELS]};
        if (format == TYPE_GRAY_PADDED) in[1] = in[2] = in[0];
        uint8_t out[PIXEL_BYTES];
        cmsDoTransform(probe, in, out, 1);
        for (size_t c = 0; c < 3; c++) same = same && abs(out[c] - in[c]) <= TOLERANCE;
    }
    cmsDeleteTransform(probe);
    return same;
}

/* Makes a transform to sRGB, and closes the profile. Returns false if the profile cannot be used.
 * If it is sRGB already, returns true without a transform. */
static bool try_profile(cmsHPROFILE profile, const struct image *image, cmsHTRANSFORM *transform) {
    if (!profile) return false;
    cmsUInt32Number format = format_for(profile, image);
    bool is_srgb = format && acts_as_srgb(profile, format);
    if (format && !is_srgb) *transform = link_to_srgb(profile, format, 0);
    cmsCloseProfile(profile);
    return is_srgb || *transform;
}

static uint8_t clamp_fixed(int value) {
    return (uint8_t)(SMALLER(LARGER(value + (1 << 15), 0), 255 << 16) >> 16);
}

/* BT.601 in video range, with 16 bits of fraction. */
static void read_yuv_row(const struct image *image, size_t y, uint8_t *row) {
    size_t width = image->size.width;
    const uint8_t *luma = image->planes[0].samples + y * width;
    const uint8_t *blue = image->planes[1].samples + y / 2 * image->planes[1].grid.x.count;
    const uint8_t *red = image->planes[2].samples + y / 2 * image->planes[2].grid.x.count;
    for (size_t x = 0; x < width; x++, row += PIXEL_BYTES) {
        int light = 76309 * (luma[x] - 16);
        int u = blue[x / 2] - 128;
        int v = red[x / 2] - 128;
        row[0] = clamp_fixed(light + 104597 * v);
        row[1] = clamp_fixed(light - 25675 * u - 53279 * v);
        row[2] = clamp_fixed(light + 132201 * u);
    }
}

static void write_luma_row(struct image *image, size_t y, const uint8_t *row) {
    size_t width = image->size.width;
    uint8_t *luma = image->planes[0].samples + y * width;
    for (size_t x = 0; x < width; x++, row += PIXEL_BYTES) {
        luma[x] = clamp_fixed((16 << 16) + 16829 * row[0] + 33039 * row[1] + 6416 * row[2]);
    }
}

static void write_chroma_row(struct image *image, size_t y, const uint8_t *upper,
                             const uint8_t *lower) {
    size_t width = image->size.width;
    uint8_t *blue = image->planes[1].samples + y / 2 * image->planes[1].grid.x.count;
    uint8_t *red = image->planes[2].samples + y / 2 * image->planes[2].grid.x.count;
    for (size_t x = 0; x < width; x += 2) {
        size_t left = x * PIXEL_BYTES;
        size_t right = SMALLER(x + 1, width - 1) * PIXEL_BYTES;
        int sum[3];
        for (size_t c = 0; c < 3; c++) {
            sum[c] = upper[left + c] + upper[right + c] + lower[left + c] + lower[right + c];
        }
        *blue++ = clamp_fixed((128 << 16) + (28784 * sum[2] - 9714 * sum[0] - 19070 * sum[1]) / 4);
        *red++ = clamp_fixed((128 << 16) + (28784 * sum[0] - 24103 * sum[1] - 4681 * sum[2]) / 4);
    }
}

/* Two rows share their chroma, so they are converted together. */
static void convert_yuv(cmsHTRANSFORM transform, struct image *image, uint8_t *rows) {
    uint8_t *lower = rows + (size_t)image->size.width * PIXEL_BYTES;
    for (size_t y = 0; y < image->size.height; y += 2) {
        size_t next = SMALLER(y + 1, image->size.height - 1);
        read_yuv_row(image, y, rows);
        read_yuv_row(image, next, lower);
        cmsDoTransform(transform, rows, rows, 2 * image->size.width);
        write_luma_row(image, y, rows);
        write_luma_row(image, next, lower);
        write_chroma_row(image, y, rows, lower);
    }
}

/* A profile applies to straight colours, so alpha is divided out before the transform and
 * multiplied in again after it. */
static void convert_planes(cmsHTRANSFORM transform, struct image *image, uint8_t *row) {
    size_t width = image->size.width;
    bool has_alpha = image->channels == CHANNELS_RGBA;
    for (size_t at = 0; at < plane_bytes(&image->planes[0]); at += width) {
        const uint8_t *alpha = has_alpha ? image->planes[3].samples + at : NULL;
        for (size_t c = 0; c < image->plane_count; c++) {
            const uint8_t *from = image->planes[c].samples + at;
            for (size_t x = 0; x < width; x++) {
                row[x * PIXEL_BYTES + c] = alpha ? unpremultiply(from[x], alpha[x]) : from[x];
            }
        }
        cmsDoTransform(transform, row, row, image->size.width);
        for (size_t c = 0; c < 3; c++) {
            uint8_t *to = image->planes[c].samples + at;
            for (size_t x = 0; x < width; x++) {
                uint8_t colour = row[x * PIXEL_BYTES + c];
                to[x] = alpha ? premultiply(colour, alpha[x]) : colour;
            }
        }
    }
}

static bool convert_with(cmsHTRANSFORM transform, struct image *image) {
    uint8_t *rows = calloc(2 * (size_t)image->size.width, PIXEL_BYTES);
    if (!rows) return false;
    if (image->channels == CHANNELS_YUV) {
        convert_yuv(transform, image, rows);
    } else {
        convert_planes(transform, image, rows);
    }
    free(rows);
    return true;
}

/* Converts CMYK that has no profile, by assuming that each ink absorbs exactly its share of the
 * light. */
static void convert_ideal_inks(struct image *image) {
    const uint8_t *black = image->planes[3].samples;
    for (struct plane *ink = image->planes; ink < image->planes + 3; ink++) {
        for (size_t i = 0; i < plane_bytes(ink); i++) {
            ink->samples[i] = premultiply(255 - ink->samples[i], 255 - black[i]);
        }
    }
}

static void drop_black_plane(struct image *image) {
    free(image->planes[3].samples);
    image->planes[3] = (struct plane){0};
    image->plane_count = 3;
    image->channels = CHANNELS_RGB;
}

bool colour_convert(const struct colour_space *space, struct image *image) {
    cmsHTRANSFORM transform = NULL;
    if (!try_profile(colour_profile_embedded(space), image, &transform)) {
        try_profile(colour_profile_described(space), image, &transform);
    }

    bool ok = true;
    if (transform) {
        ok = convert_with(transform, image);
        cmsDeleteTransform(transform);
    } else if (image->channels == CHANNELS_CMYK) {
        convert_ideal_inks(image);
    }
    if (image->channels == CHANNELS_CMYK) drop_black_plane(image);
    return ok;
}
