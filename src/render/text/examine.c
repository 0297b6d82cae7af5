#include "render/text/examine.h"

#include "render/text/sheet.h"

bool text_examine(const struct image *image, struct ocr_request request, enum text_hint *hint,
                  struct sheet *sheet) {
    struct pyramid pyramid;
    struct text_lines lines;
    struct grey grey = {0};
    bool ok = pyramid_of(image, &pyramid) && text_lines_find(&pyramid, &lines);
    if (ok) *hint = text_lines_hint(&lines, &pyramid);
    if (ok && ocr_wants_sheet(request))
        ok = sheet_make(&pyramid, &lines, (enum ocr_purpose)request.purpose, &grey);
    *sheet = (struct sheet){
        {(uint32_t)grey.width, (uint32_t)grey.height}, grey.samples, ok && lines.seem_turned};
    pyramid_release(&pyramid);
    return ok;
}

uint64_t text_examine_memory_bytes(struct ocr_request request, struct dimensions size) {
    if (request.purpose == OCR_UNWANTED) return 0;
    return text_lines_memory_bytes(size) + (ocr_wants_sheet(request) ? SHEET_MAX_PIXELS : 0);
}
