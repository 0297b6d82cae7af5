#include "model/text/ocr.h"

#include <math.h>
#include <string.h>

bool language_name_is_valid(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && length <= 32 && !name[length];
}

/* Only the largest lines are wanted for OCR_LINES, so fewer pixels do. The limit is on the area,
 * which keeps a long screenshot or receipt legible. */
struct dimensions ocr_dimensions(struct ocr_request request, struct dimensions size) {
    double most = request.purpose == OCR_LINES ? SHEET_MAX_PIXELS / 3.0 : SHEET_MAX_PIXELS;
    double scale = fmin(sqrt(most / size.width / size.height), 1);
    scale = fmin(scale, (double)SHEET_MAX_SIDE / LARGER(size.width, size.height));
    return (struct dimensions){(uint32_t)fmax(size.width * scale, 1),
                               (uint32_t)fmax(size.height * scale, 1)};
}
