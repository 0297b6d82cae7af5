#include "profiles.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cmsHPROFILE display_p3(void) {
    const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve = cmsBuildParametricToneCurve(NULL, 4, srgb);
    cmsCIExyYTRIPLE corners = {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1}, &corners,
                                              (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

static cmsHPROFILE linear_grey(void) {
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1);
    cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), curve);
    cmsFreeToneCurve(curve);
    return profile;
}

static int rotate_light(const cmsUInt16Number in[], cmsUInt16Number lab[], void *to_lab) {
    cmsDoTransform(to_lab, (cmsUInt16Number[]){in[2], in[0], in[1]}, lab, 1);
    return true;
}

static int rotate_inks(const cmsUInt16Number in[], cmsUInt16Number lab[], void *to_lab) {
    cmsUInt16Number light[3];
    for (size_t i = 0; i < 3; i++) {
        light[i] = (cmsUInt16Number)((65535U - in[i]) * (65535U - in[3]) / 65535U);
    }
    return rotate_light(light, lab, to_lab);
}

static cmsHPROFILE tabulated(cmsColorSpaceSignature space, cmsUInt32Number channels,
                             cmsSAMPLER16 sampler) {
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHPROFILE lab = cmsCreateLab4Profile(NULL);
    cmsHTRANSFORM to_lab = cmsCreateTransform(srgb, TYPE_RGB_16, lab, TYPE_Lab_16,
                                              INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
    cmsStage *table = cmsStageAllocCLut16bit(NULL, 11, channels, 3, NULL);
    assert_true(cmsStageSampleCLut16bit(table, sampler, to_lab, 0));
    cmsPipeline *steps = cmsPipelineAlloc(NULL, channels, 3);
    cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocToneCurves(NULL, channels, NULL));
    cmsPipelineInsertStage(steps, cmsAT_END, table);
    cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));

    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    cmsSetColorSpace(profile, space);
    cmsSetPCS(profile, cmsSigLabData);
    assert_true(cmsWriteTag(profile, cmsSigAToB0Tag, steps));
    cmsPipelineFree(steps);
    cmsDeleteTransform(to_lab);
    cmsCloseProfile(lab);
    cmsCloseProfile(srgb);
    return profile;
}

static cmsHPROFILE build(enum profile kind) {
    switch (kind) {
    case PROFILE_DISPLAY_P3:
        return display_p3();
    case PROFILE_LINEAR_GREY:
        return linear_grey();
    case PROFILE_ROTATING_TABLE:
        return tabulated(cmsSigRgbData, 3, rotate_light);
    case PROFILE_ROTATING_PRESS:
        return tabulated(cmsSigCmykData, 4, rotate_inks);
    default:
        return cmsCreate_sRGBProfile();
    }
}

struct buffer sample_profile(enum profile kind) {
    static uint8_t bytes[128 * KIB];
    cmsUInt32Number size = 0;
    cmsHPROFILE profile = build(kind);
    assert_true(cmsSaveProfileToMem(profile, NULL, &size) && size <= sizeof bytes);
    assert_true(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);

    struct buffer file = {0};
    buffer_add(&file, bytes, size);
    return file;
}

struct buffer sample_with_profile(enum profile kind, const char *arguments, const char *output) {
    struct buffer profile = sample_profile(kind);
    char path[] = "/tmp/sleetgarden-profile-XXXXXX.icc";
    int fd = mkstemps(path, (int)strlen(".icc"));
    assert_int_equal(write(fd, profile.bytes, profile.size), profile.size);
    close(fd);
    struct buffer file = sample_convert("%s -profile %s %s", arguments, path, output);
    unlink(path);
    buffer_release(&profile);
    return file;
}
