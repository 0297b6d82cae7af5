/* Redacts GIF. Frames are kept, as are the extensions for timing, looping and the colour profile.
 * Any other extension becomes a comment filled with zeros. */
#include "render/redact/formats.h"

enum { EXTENSION = 0x21, FRAME = 0x2c, TRAILER = 0x3b };
enum { SCREEN_BYTES = 13, FRAME_HEAD_BYTES = 10, BLOCK_MAX_BYTES = 256 };

static uint64_t byte_at(struct plan *p, uint64_t at) {
    return plan_number(p, at, 1, ORDER_LITTLE);
}

static uint64_t palette_bytes(uint64_t flags) {
    return flags & 0x80 ? 6U << (flags & 7) : 0;
}

/* Skips a series of data blocks, each of which starts with its length. Returns the offset of the
 * empty block that ends the series. */
static uint64_t skip_blocks(struct plan *p, uint64_t at) {
    while (byte_at(p, at) > 0 && plan_step(p)) at += 1 + byte_at(p, at);
    return at;
}

static bool is_known_extension(struct plan *p, uint64_t label) {
    return PLAN_SAYS(p, label, "\xf9\x04") || PLAN_SAYS(p, label, "\xff\x0bNETSCAPE2.0") ||
           PLAN_SAYS(p, label, "\xff\x0bICCRGBG1012");
}

/* Turns an extension into a comment of the same size. The block lengths are written anew, because
 * XMP is stored without any: what a reader takes for lengths are characters of its text. */
static void make_comment(struct plan *p, uint64_t start, uint64_t end) {
    plan_patch(p, start, "\x21\xfe", 2);
    for (uint64_t at = start + 2; at < end && plan_step(p);) {
        uint64_t size = SMALLER(end - at, BLOCK_MAX_BYTES);
        if (end - at - size == 1) size--; /* a last block of 1 byte would be a terminator */
        plan_patch(p, at, &(uint8_t){(uint8_t)(size - 1)}, 1);
        at += size;
    }
    plan_keep(p, end, 1);
}

bool plan_gif(struct plan *p) {
    uint64_t at = SCREEN_BYTES + palette_bytes(byte_at(p, 10));
    plan_keep(p, 0, at);
    while (at < p->source.size && plan_step(p)) {
        uint64_t kind = byte_at(p, at);
        if (kind != FRAME && kind != EXTENSION) {
            plan_keep(p, at, 1);
            return kind == TRAILER;
        }
        uint64_t head_bytes =
            kind == FRAME ? FRAME_HEAD_BYTES + palette_bytes(byte_at(p, at + 9)) + 1 : 2;
        uint64_t end = skip_blocks(p, at + head_bytes);
        if (kind == FRAME || is_known_extension(p, at + 1))
            plan_keep(p, at, end + 1 - at);
        else
            make_comment(p, at, end);
        at = end + 1;
    }
    return true;
}
