/* QR codes, for what a phone should read from a screen or from paper. */
#pragma once

#include "base/buffer.h"
#include "base/err.h"

MUST_USE bool qr_code_draw(struct buffer *svg, const char *text, struct err *e);
