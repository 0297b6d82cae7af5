#include "render/formats/alpha.h"

#include "base/macros.h"

void alpha_unpremultiply(uint8_t *rgba, size_t width) {
    for (size_t x = 0; x < width; x++, rgba += 4) {
        unsigned alpha = rgba[3];
        for (size_t i = 0; alpha > 0 && i < 3; i++) {
            rgba[i] = (uint8_t)SMALLER((rgba[i] * 255U + alpha / 2) / alpha, 255U);
        }
    }
}
