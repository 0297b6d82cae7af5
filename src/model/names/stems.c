#include "model/names/stems.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"
#include "model/path.h"

#define PIXEL_PREFIX "pxl_"
#define HEX_AND_DASH "0123456789abcdef-"
#define UUID_LENGTH 36

/* clang-format off */
#define FILM_ENDINGS " m4v 3gp 3g2 avi mkv webm mts m2ts m2t mpg mpeg wmv asf insv mxf braw r3d" \
                     " crm nev 360 mod tod vob dv flv ogv "
static const char *const endings[FILE_OTHER] = {
    [FILE_PICTURE] = " jpg jpeg jpe jfif heic heif hif avif png webp jxl tif tiff gif bmp mpo insp"
                    " psd jp2 jpx jpf j2k j2c ",
    [FILE_RAW]     = " dng cr2 cr3 crw nef nrw arw sr2 srf orf rw2 raf pef srw x3f raw rwl 3fr fff"
                    " iiq erf kdc dcr mef mos mrw gpr ",
    [FILE_VIDEO]   = " mov mp4 mp" FILM_ENDINGS,
    [FILE_SIDECAR] = " aae xmp ",
};
/* clang-format on */

/* A folded name. For IMG.JPG.xmp, `base` is "img" and `ending` is "xmp". */
struct parts {
    enum file_class file_class;
    char *base;
    const char *ending;
};

char *name_fold(struct arena *a, const char *name) {
    char *text = name_for_photo(a, name);
    utf8proc_uint8_t *folded = NULL;
    if (utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                     UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD) < 0) {
        return text_lower(text);
    }
    text = arena_text(a, (const char *)folded);
    free(folded);
    return text;
}

static bool is_listed(struct arena *a, const char *list, const char *ending) {
    return !strchr(ending, ' ') && strstr(list, arena_printf(a, " %s ", ending));
}

/* Cuts the ending off a folded name, if it is a known one. */
static struct parts cut_ending(struct arena *a, char *name) {
    char *dot = strrchr(name, '.');
    if (!dot || dot == name) return (struct parts){FILE_OTHER, name, ""};
    const char *ending = fnmatch("mp~[0-9]", dot + 1, 0) == 0 ? "mp" : dot + 1; /* an edited copy */
    enum file_class file_class = 0;
    while (file_class < FILE_OTHER && !is_listed(a, endings[file_class], ending)) file_class++;
    if (file_class != FILE_OTHER) *dot = '\0';
    return (struct parts){file_class, name, ending};
}

static struct parts split(struct arena *a, const char *name) {
    struct parts parts = cut_ending(a, name_fold(a, name));
    if (parts.file_class == FILE_SIDECAR) cut_ending(a, parts.base);
    return parts;
}

enum file_class name_file_class(struct arena *a, const char *name) {
    return split(a, name).file_class;
}

char *name_base(struct arena *a, const char *name) {
    return split(a, name).base;
}

bool name_is_film(struct arena *a, const char *name) {
    return is_listed(a, FILM_ENDINGS, split(a, name).ending);
}

/* Each of the next four gives a base without the mark of one naming scheme, or NULL if it has no
 * such mark. */

/* icloudpd stores the video of IMG_1.HEIC as IMG_1_HEVC.MOV. */
static char *without_hevc(struct arena *a, const char *base) {
    if (!text_ends_with(base, "_hevc")) return NULL;
    return arena_copy(a, base, strlen(base) - strlen("_hevc"));
}

/* Apple's Photos names a picture by a UUID, and adds _3 for its video, _4 for its RAW file and _5
 * for its adjustments. */
static char *without_resource_number(struct arena *a, const char *base) {
    size_t length = strspn(base, HEX_AND_DASH);
    return length > 0 && fnmatch("_[345]", base + length, 0) == 0 ? arena_copy(a, base, length)
                                                                  : NULL;
}

/* An iPhone keeps the adjustments that the camera itself made to IMG_1.JPG in IMG_O1.AAE. */
static char *without_original_mark(struct arena *a, const char *base) {
    if (fnmatch("img_o[0-9]*", base, 0) != 0) return NULL;
    return arena_printf(a, "img_%s", base + strlen("img_o"));
}

/* A Pixel names a shot by its time to the millisecond, and appends its modes, as in
 * PXL_1.RAW-01.MP.COVER.jpg and PXL_1.RAW-02.ORIGINAL.dng. A copy has "~2" or "(1)" added. */
static char *without_pixel_modes(struct arena *a, const char *base) {
    if (fnmatch(PIXEL_PREFIX "[0-9]*", base, 0) != 0) return NULL;
    return arena_copy(a, base, strcspn(base, ".~("));
}

char *name_stem(struct arena *a, const char *name) {
    static char *(*const schemes[])(struct arena *, const char *) = {
        without_pixel_modes, without_hevc, without_resource_number, without_original_mark};
    struct parts parts = split(a, name);
    if (parts.file_class == FILE_OTHER) return NULL;

    /* A name may have several marks, as the video of AB_3.heic has in AB_3_HEVC.mov. */
    char *stem = parts.base;
    if (text_ends_with(stem, ".mp")) cut_ending(a, stem);
    for (size_t i = 0; i < COUNT(schemes); i++) {
        char *shorter = schemes[i](a, stem);
        if (shorter) stem = shorter;
    }
    return stem;
}

static enum name_match match_pixel(struct arena *a, struct parts subject, struct parts companion) {
    bool is_motion = text_equal(companion.ending, "mp");
    if (is_motion && text_equal(subject.base, arena_printf(a, "%s.mp", companion.base)))
        return MATCH_PAIR_ONLY;
    bool is_same_shot =
        text_equal(without_pixel_modes(a, subject.base), without_pixel_modes(a, companion.base));
    if (!is_same_shot || companion.file_class == FILE_SIDECAR) return MATCH_NONE;
    bool is_copy = strpbrk(subject.base, "~(") || strpbrk(companion.base, "~(");
    return !is_copy && (is_motion || companion.file_class == FILE_RAW) ? MATCH_PAIR_ONLY
                                                                       : MATCH_LOOSE;
}

enum name_match name_match(struct arena *a, const char *subject_name, const char *companion_name) {
    struct parts subject = split(a, subject_name);
    struct parts companion = split(a, companion_name);
    if (text_equal(subject.base, companion.base)) return MATCH_SAME;
    if (companion.file_class == FILE_PICTURE) return MATCH_NONE;
    if (text_equal(subject.base, cut_ending(a, name_fold(a, companion_name)).base))
        return MATCH_SAME; /* A.MP.xmp, for A.MP.jpg */

    if (text_equal(companion.ending, "mov") &&
        text_equal(subject.base, without_hevc(a, companion.base))) {
        return MATCH_PAIR_ONLY;
    }
    if (text_equal(companion.ending, "aae") &&
        text_equal(subject.base, without_original_mark(a, companion.base))) {
        return MATCH_PAIR_ONLY;
    }
    if (!text_equal(companion.ending, "xmp") &&
        text_equal(subject.base, without_resource_number(a, companion.base))) {
        return strlen(subject.base) == UUID_LENGTH ? MATCH_PAIR_ONLY : MATCH_LOOSE;
    }
    return match_pixel(a, subject, companion);
}

bool name_is_sidecar_of(struct arena *a, const char *sidecar, const char *other) {
    struct parts parts = cut_ending(a, name_fold(a, sidecar));
    return parts.file_class == FILE_SIDECAR && text_equal(parts.base, name_fold(a, other));
}
