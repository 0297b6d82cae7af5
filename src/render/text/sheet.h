/* Makes the grey pictures that Tesseract is given: see model/text/ocr.h. */
#pragma once

#include "model/text/ocr.h"
#include "render/text/text_lines.h"

/* Sets *sheet, whose samples the caller frees. It stays empty if the request is for lines and there
 * are none. Returns false without memory. */
MUST_USE bool sheet_make(const struct pyramid *pyramid, const struct text_lines *lines,
                         enum ocr_purpose purpose, struct grey *sheet);
