/* What the text stage asks of the renderer. Tesseract reads few formats, and only upright lines, so
 * the renderer makes a "sheet" for it: a grey picture in the PGM format. */
#pragma once

#include <stdint.h>

#include "model/picture.h"

enum ocr_purpose {
    OCR_UNWANTED, /* an ordinary render */
    OCR_HINT,     /* gives only the picture's text_hint */
    OCR_SHEET,
};

struct ocr_request {
    int64_t purpose;       /* an enum ocr_purpose */
    int64_t page;          /* of a PDF, counted from 0 */
    int64_t quarter_turns; /* clockwise */
};
