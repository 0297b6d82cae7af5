/* What the text stage asks of the renderer. Tesseract reads few formats, and only level lines on a
 * plain background. So the renderer finds the lines, and makes a "sheet" for Tesseract: a grey
 * picture, of one byte a pixel, in which they are level and of the size that it reads best. */
#pragma once

#include <stdint.h>

#include "model/picture.h"

#define SHEET_MAX_PIXELS 9000000
#define SHEET_MAX_SIDE 20000 /* Tesseract takes at most 32767 */

enum ocr_purpose {
    OCR_UNWANTED,
    OCR_HINT_TOO, /* an ordinary render, which also gives the picture's text_hint */
    OCR_LINES,    /* the hint, and a sheet of the largest lines, each cut out and levelled alone */
    OCR_PAGE,     /* the hint, and a sheet of the whole picture */
};

struct ocr_request {
    int64_t purpose; /* an enum ocr_purpose */
    int64_t page;    /* of a PDF, counted from 0 */
};

/* Its lines may be upside down. */
struct sheet {
    struct dimensions size; /* 0 x 0 if no lines were found for OCR_LINES */
    const uint8_t *samples;
    bool seems_turned;
};

static inline bool ocr_wants_sheet(struct ocr_request request) {
    return request.purpose == OCR_LINES || request.purpose == OCR_PAGE;
}

/* Whether it has the form of the names of Tesseract's languages, such as eng and chi_sim. */
bool language_name_is_valid(const char *name);

/* The size to which a picture is shrunk before a sheet is cut from it. */
struct dimensions ocr_dimensions(struct ocr_request request, struct dimensions size);
