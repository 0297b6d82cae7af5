#include "api/sharing/qr.h"

#include <qrencode.h>

#define QUIET_ZONE 4 /* modules of white on each side, as scanners need */

bool qr_draw(struct buffer *svg, const char *text, struct err *e) {
    QRcode *code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M);
    if (!code) return fail_errno(e, "making the QR code");

    int side = code->width + 2 * QUIET_ZONE;
    buffer_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
        "shape-rendering=\"crispEdges\"><path fill=\"#fff\" d=\"M0 0h%dv%dH0z\"/><path d=\"",
        side, side, side, side);
    for (int i = 0; i < code->width * code->width; i++) {
        if (!(code->data[i] & 1)) continue;
        buffer_printf(svg, "M%d %dh1v1h-1z", i % code->width + QUIET_ZONE,
                      i / code->width + QUIET_ZONE);
    }
    buffer_add_text(svg, "\"/></svg>\n");
    QRcode_free(code);
    return true;
}
