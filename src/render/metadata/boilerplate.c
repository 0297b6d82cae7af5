#include "render/metadata/boilerplate.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/macros.h"
#include "base/text.h"
#include "render/metadata/text.h"

/* No file number or version is longer. The limit also bounds the time that their patterns take. */
#define CODE_MAX_BYTES 32

/* clang-format off */
static const char *const phrases[] = {
    /* Cameras */
    "*DIGITAL CAMERA", "*Digital Camera", "*Digital Still*Camera", "Digital Still*Picture",
    "Digital [Ii]mage", "* DSC", "* DSC [Pp]icture", "* Action Cam", "SAMSUNG*", "<*>",
    "DCIM[/\\\\0-9]*", "Exif[_ ]JPEG*", "My beautiful picture", "User comments",
    /* Phones, which note their mode or their settings */
    "oplus_*", "filter*: *;*", "{\"*", "Screenshot",
    "dav", "sdr", "hdr", "rhdr", "cof", "mde", "ptr", "rbt", "btr", "nor", "fznor", "edf", "ozedf",
    "fbt", "qrf", "rpt", "bty",
    /* Programs */
    "Lav[cf][0-9]*", "null", "(null)", "undefined", "[Dd]efault", "[Uu]ntitled", "binary comment",
    "Created with GIMP*", "Created with The GIMP", "CREATOR: gd-jpeg*", "LEAD Technologies*",
    "AppleMark", "Processed with VSCO*", "File written by Adobe*", "charset=*",
};

/* File numbers and versions, in any case. Four digits alone may be a year that someone typed. */
#define NUMBER "+([0-9])"
#define ENDING "?(.+([A-Z0-9]))"
#define PREFIX "@(DSC|DSC[FN]|IMG|IMG[AP]|PICT|CIMG|SANY|GOPR|DJI|MVI|HPIM|SAM|PXL|IMAG|DCP|KIF)"
static const char *const codes[] = {
    "0" NUMBER,
    "[1-9][0-9][0-9][0-9]" NUMBER,
    "?(_)" PREFIX "?([-_ ])[0-9][0-9]+([0-9_])" ENDING,
    "P[0-9A-C][0-9][0-9][0-9][0-9][0-9][0-9]" ENDING,
    "[1-9][0-9][0-9][-_][0-9][0-9][0-9][0-9]" ENDING,
    "@(DCF|Exif|V|Ver|Version|Firmware|FW)?(.)?( )?(Version )" NUMBER ".+([0-9.])",
};
/* clang-format on */

static bool matches_any(const char *text, const char *const *patterns, size_t count, int flags) {
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(patterns[i], text, flags) == 0) return true;
    }
    return false;
}

/* Whether the text is the camera's name, its first words or its last words. */
static bool names_camera(const char *text, const char *camera) {
    size_t length = strlen(text);
    if (length >= strlen(camera)) return text_equal_any_case(text, camera);
    const char *tail = camera + strlen(camera) - length;
    return (camera[length] == ' ' && strncasecmp(camera, text, length) == 0) ||
           (tail[-1] == ' ' && text_equal_any_case(tail, text));
}

bool is_boilerplate(const char *lines, const char *camera) {
    char text[CAPTION_BYTES];
    LINE_COPY(text, lines);
    bool says_nothing = text[strspn(text, " .-_*?0\xef\xbf\xbd")] == '\0';
    return says_nothing || names_camera(text, camera) ||
           matches_any(text, phrases, COUNT(phrases), 0) ||
           (strlen(text) <= CODE_MAX_BYTES &&
            matches_any(text, codes, COUNT(codes), FNM_EXTMATCH | FNM_CASEFOLD));
}
