/* QR codes, for handing a link to a phone. */
#pragma once

#include "base/buffer.h"
#include "base/err.h"

/* Appends the text as a QR code, in SVG. */
MUST_USE bool qr_draw(struct buffer *svg, const char *text, struct err *e);
