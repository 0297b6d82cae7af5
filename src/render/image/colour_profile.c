#include "render/image/colour_profile.h"

#include <math.h>

/* Code points of ITU-T H.273. */
enum { PRIMARIES_SRGB = 1 };
enum { TRANSFER_GAMMA_22 = 4, TRANSFER_GAMMA_28 = 5, TRANSFER_LINEAR = 8 };
enum { TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

#define PAPER_WHITE_NITS 203.0 /* ITU-R BT.2408 */

static const struct {
    uint8_t primaries;
    struct gamut gamut;
} gamuts[] = {
    {PRIMARIES_SRGB, {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}},
    {4, {{0.31, 0.316}, {0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}}},        /* NTSC of 1953 */
    {5, {{0.3127, 0.329}, {0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}}},       /* BT.601, 625 lines */
    {6, {{0.3127, 0.329}, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}}},    /* BT.601, 525 lines */
    {9, {{0.3127, 0.329}, {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}}, /* BT.2020 */
    {11, {{0.314, 0.351}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}},     /* DCI-P3 */
    {12, {{0.3127, 0.329}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}},    /* Display P3 */
};

const struct colour_space colour_adobe_rgb = {
    .gamut = {{0.3127, 0.329}, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, .gamma = 563.0 / 256};

static bool is_near(struct chromaticity a, struct chromaticity b) {
    return hypot(a.x - b.x, a.y - b.y) < 0.005;
}

bool gamut_is_srgb(const struct gamut *gamut) {
    const struct gamut *srgb = &gamuts[0].gamut;
    return is_near(gamut->white, srgb->white) && is_near(gamut->red, srgb->red) &&
           is_near(gamut->green, srgb->green) && is_near(gamut->blue, srgb->blue);
}

/* NULL for sRGB's own, and for one that is not known. */
static const struct gamut *other_gamut(uint8_t primaries) {
    for (size_t i = 1; i < COUNT(gamuts); i++) {
        if (gamuts[i].primaries == primaries) return &gamuts[i].gamut;
    }
    return NULL;
}

/* The two curves of ITU-R BT.2100; HLG as on its reference display of 1000 nits. */
static double pq_nits(double signal) {
    double root = pow(signal, 1 / 78.84375);
    return 10000 * pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 16384.0 / 2610);
}

static double hlg_nits(double signal) {
    double scene = signal <= 0.5 ? signal * signal / 3
                                 : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * pow(scene, 1.2);
}

/* Fits HDR into the range of sRGB. Shadows and midtones are unchanged; above them the curve
 * flattens towards white without reaching it. */
static double compress_highlights(double light) {
    const double knee = 0.5;
    if (light <= knee) return light;
    return knee + (1 - knee) * (light - knee) / (light - knee + (1 - knee));
}

static cmsToneCurve *tone_mapping_curve(double (*nits)(double signal)) {
    cmsUInt16Number table[256];
    for (unsigned i = 0; i < COUNT(table); i++) {
        double light = compress_highlights(nits(i / 255.0) / PAPER_WHITE_NITS);
        table[i] = (cmsUInt16Number)lround(light * UINT16_MAX);
    }
    return cmsBuildTabulatedToneCurve16(NULL, COUNT(table), table);
}

/* NULL for sRGB's own curve, and for those of ordinary video, which browsers show as sRGB. */
static cmsToneCurve *other_curve(uint8_t transfer) {
    switch (transfer) {
    case TRANSFER_GAMMA_22:
        return cmsBuildGamma(NULL, 2.2);
    case TRANSFER_GAMMA_28:
        return cmsBuildGamma(NULL, 2.8);
    case TRANSFER_LINEAR:
        return cmsBuildGamma(NULL, 1);
    case TRANSFER_PQ:
        return tone_mapping_curve(pq_nits);
    case TRANSFER_HLG:
        return tone_mapping_curve(hlg_nits);
    default:
        return NULL;
    }
}

static cmsToneCurve *srgb_curve(void) {
    enum { IEC_61966_2_1 = 4 };
    const double parameters[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return cmsBuildParametricToneCurve(NULL, IEC_61966_2_1, parameters);
}

static cmsCIExyY at_full_light(struct chromaticity c) {
    return (cmsCIExyY){c.x, c.y, 1};
}

/* Frees the curve. */
static cmsHPROFILE build_profile(const struct gamut *gamut, cmsToneCurve *curve) {
    if (!curve) return NULL;
    cmsCIExyY white = at_full_light(gamut->white);
    cmsCIExyYTRIPLE corners = {at_full_light(gamut->red), at_full_light(gamut->green),
                               at_full_light(gamut->blue)};
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

static bool is_plausible(const struct colour_space *space) {
    struct chromaticity white = space->gamut.white;
    return space->gamma >= 0.5 && space->gamma <= 4 && white.x > 0.2 && white.x < 0.5 &&
           white.y > 0.2 && white.y < 0.5;
}

cmsHPROFILE colour_profile_described(const struct colour_space *space) {
    if (is_plausible(space)) return build_profile(&space->gamut, cmsBuildGamma(NULL, space->gamma));

    const struct gamut *gamut = other_gamut(space->primaries);
    cmsToneCurve *curve = other_curve(space->transfer);
    if (!gamut && !curve) return NULL;
    return build_profile(gamut ? gamut : &gamuts[0].gamut, curve ? curve : srgb_curve());
}

cmsHPROFILE colour_profile_embedded(const struct colour_space *space) {
    if (space->profile_size == 0) return NULL;
    return cmsOpenProfileFromMem(space->profile, (cmsUInt32Number)space->profile_size);
}
