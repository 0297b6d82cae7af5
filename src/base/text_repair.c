/* These have a file of their own so that the scanner, which uses the rest of text.h, need not
 * link utf8proc. */
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

static bool is_harmless(int32_t code) {
    bool is_control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !is_control && !reorders;
}

char *text_repair(struct arena *a, const char *text, size_t max_bytes) {
    static const char replacement[] = "\xef\xbf\xbd";
    const char *end = text + strlen(text);
    char *repaired = arena_new(a, SMALLER((size_t)(end - text) * 3, max_bytes) + 1);
    size_t size = 0;
    while (text < end) {
        int32_t code = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, end - text, &code);
        bool keep = length > 0 && is_harmless(code);
        size_t written = keep ? (size_t)length : sizeof replacement - 1;
        if (size + written > max_bytes) break;
        memcpy(repaired + size, keep ? text : replacement, written);
        size += written;
        text += LARGER(length, 1);
    }
    return repaired;
}

bool text_is_blank(const char *text) {
    for (int32_t code = 0; *text;) {
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code);
        if (length < 0) return false;
        bool is_space =
            (code >= '\t' && code <= '\r') || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
        if (!is_space) return false;
        text += length;
    }
    return true;
}
