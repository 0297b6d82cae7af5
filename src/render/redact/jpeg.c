/* Redacts JPEG. An unknown APP segment or a comment has its content zeroed, but keeps its marker
 * and length so that the file stays valid. The file is cut off after its first picture, which
 * removes any further pictures, gain maps and videos. */
#include <string.h>

#include "render/redact/formats.h"

enum {
    SOF0 = 0xc0,
    RST0 = 0xd0,
    RST7 = 0xd7,
    EOI = 0xd9,
    SOS = 0xda,
    DRI = 0xdd,
    APP0 = 0xe0,
    APP1 = 0xe1,
    APP2 = 0xe2,
    APP14 = 0xee,
    APP15 = 0xef,
    COM = 0xfe,
};
enum { JFIF_BYTES = 12, ADOBE_BYTES = 12 }; /* the JFIF header without its thumbnail */

/* Returns the offset of the next marker, or the size of the file. Restart markers are part of the
 * picture's data, and are skipped. */
static uint64_t find_marker(struct plan *p, uint64_t at) {
    while (at < p->source.size && plan_step(p)) {
        size_t size;
        const uint8_t *bytes = source_some(&p->source, at, &size);
        if (size == 0) break;
        const uint8_t *found = memchr(bytes, 0xff, size);
        at += found ? (size_t)(found - bytes) : size;
        if (!found) continue;
        uint64_t code = plan_number(p, at + 1, 1, ORDER_BIG);
        if (code != 0 && code != 0xff && (code < RST0 || code > RST7)) return at;
        at++;
    }
    return p->source.size;
}

static bool plan_segment(struct plan *p, uint64_t code, uint64_t start, uint64_t size) {
    if ((code >= SOF0 && code < RST0) || (code >= SOS && code <= DRI) ||
        (code == APP2 && PLAN_SAYS(p, start, "ICC_PROFILE\0"))) {
        plan_keep(p, start, size);
    } else if (code == APP0 && PLAN_SAYS(p, start, "JFIF\0")) {
        plan_keep(p, start, SMALLER(size, JFIF_BYTES));
    } else if (code == APP14 && PLAN_SAYS(p, start, "Adobe")) {
        plan_keep(p, start, SMALLER(size, ADOBE_BYTES));
    } else if (code == APP1 && PLAN_SAYS(p, start, "Exif\0")) {
        plan_exif(p, start, start + size);
    } else {
        return code == COM || (code >= APP0 && code <= APP15);
    }
    return true;
}

/* A file without an end marker is refused, since its picture cannot be told apart from data that
 * was appended. */
bool plan_jpeg(struct plan *p) {
    bool is_in_scan = false;
    plan_keep(p, 0, 2);
    for (uint64_t at = 2; plan_step(p);) {
        uint64_t marker = find_marker(p, at);
        bool is_padding = PLAN_SAYS(p, at, "\xff\xff") && marker - at <= 16;
        if (is_in_scan || is_padding) plan_keep(p, at, marker - at);

        uint64_t code = plan_number(p, marker + 1, 1, ORDER_BIG);
        plan_keep(p, marker, code == EOI ? 2 : 4);
        if (code == EOI) return true;
        uint64_t length = plan_number(p, marker + 2, 2, ORDER_BIG);
        if (length < 2 || !plan_segment(p, code, marker + 4, length - 2)) return false;
        is_in_scan = code == SOS;
        at = marker + 2 + length;
    }
    return false;
}
