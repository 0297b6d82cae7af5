#include "render/image/ppm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ppm_read_header(struct source *source, uint64_t offset, uint32_t max_side, struct ppm *ppm) {
    char found[32] = {0};
    char wanted[sizeof found + 24];
    source_copy(source, offset, found, sizeof found - 1);
    char *rest;
    unsigned long width = strtoul(found + strlen("P6"), &rest, 10);
    unsigned long height = strtoul(rest, NULL, 10);
    if (SMALLER(width, height) == 0 || LARGER(width, height) > max_side) return false;
    size_t size = (size_t)snprintf(wanted, sizeof wanted, "P6\n%lu %lu\n255\n", width, height);
    *ppm = (struct ppm){{(uint32_t)width, (uint32_t)height}, .pixels_offset = offset + size};
    return strncmp(found, wanted, size) == 0;
}

bool ppm_deliver(struct source *source, struct ppm ppm, struct canvas *canvas) {
    size_t row_bytes = (size_t)ppm.size.width * 3;
    for (size_t y = 0; y < ppm.size.height; y++) {
        const uint8_t *row = source_peek(source, ppm.pixels_offset + y * row_bytes, row_bytes);
        if (!row) return false;
        canvas_add_pixels(canvas, row);
    }
    return true;
}
