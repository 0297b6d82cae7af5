#include "api/core/qr_code.h"

#include <qrencode.h>

#define QR_MARGIN 4 /* white squares on each side of a QR code, which scanners need */

bool qr_code_draw(struct buffer *svg, const char *text, struct err *e) {
    QRcode *code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M);
    if (!code) return fail_errno(e, "making the QR code");

    int side = code->width + 2 * QR_MARGIN;
    buffer_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
        "shape-rendering=\"crispEdges\"><path fill=\"#fff\" d=\"M0 0h%dv%dH0z\"/><path d=\"",
        side, side, side, side);
    for (int i = 0; i < code->width * code->width; i++) {
        if (!(code->data[i] & 1)) continue;
        buffer_printf(svg, "M%d %dh1v1h-1z", i % code->width + QR_MARGIN,
                      i / code->width + QR_MARGIN);
    }
    buffer_add_text(svg, "\"/></svg>\n");
    QRcode_free(code);
    return true;
}
