#include "cmd/import/magic.h"

#include <ctype.h>
#include <string.h>

#include "base/macros.h"

/* In a pattern, '?' stands for any byte. */
#define PATTERN(bytes) \
    { bytes, sizeof(bytes) - 1 }
static const struct pattern {
    const char *bytes;
    size_t size;
} patterns[] = {
    PATTERN("\xff\xd8\xff"),             /* JPEG */
    PATTERN("\x89PNG\r\n\x1a\n"),        /* PNG */
    PATTERN("GIF8?a"),                   /* GIF */
    PATTERN("RIFF????WEBP"),             /* WebP */
    PATTERN("BM????\0\0\0\0??\0\0"),     /* BMP */
    PATTERN("II*\0"),                    /* TIFF, and most RAW formats */
    PATTERN("MM\0*"),                    /* the same, big-endian */
    PATTERN("IIRO"),                     /* Olympus RAW */
    PATTERN("IIU\0"),                    /* Panasonic RAW */
    PATTERN("FUJIFILMCCD-RAW"),          /* Fujifilm RAW */
    PATTERN("8BPS\0"),                   /* Photoshop */
    PATTERN("\xff\x0a"),                 /* JPEG XL */
    PATTERN("\0\0\0\x0cJXL "),           /* JPEG XL in a container */
    PATTERN("\0\0\0\x0cjP  "),           /* JPEG 2000 */
    PATTERN("\0???ftyp"),                /* HEIC, AVIF, CR3, MP4, MOV and 3GP */
    PATTERN("\0???moov"),                /* older QuickTime */
    PATTERN("\0???wide"),                /* the same */
    PATTERN("RIFF????AVI "),             /* AVI */
    PATTERN("\x1a\x45\xdf\xa3"),         /* Matroska and WebM */
    PATTERN("\0\0\1\xba"),               /* MPEG */
    PATTERN("????G\x40\0?\0\0"),         /* AVCHD */
    PATTERN("\x30\x26\xb2\x75\x8e\x66"), /* Windows Media */
    PATTERN("FLV\1"),                    /* Flash Video */
};

bool name_has_ending(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && dot > name && !strchr(dot, ' ') &&
           (isalpha((unsigned char)dot[1]) || (dot[1] && isalpha((unsigned char)dot[2])));
}

static bool matches(const struct pattern *pattern, const char *head, size_t size) {
    if (size < pattern->size) return false;
    for (size_t i = 0; i < pattern->size; i++) {
        if (pattern->bytes[i] != '?' && pattern->bytes[i] != head[i]) return false;
    }
    return true;
}

bool magic_is_media(const char *head, size_t size) {
    for (size_t i = 0; i < COUNT(patterns); i++) {
        if (matches(&patterns[i], head, size)) return true;
    }
    return false;
}
