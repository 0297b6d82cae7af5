#include "render/image/likeness.h"

#include <math.h>

enum { CELLS_PER_COLOUR = LIKENESS_SIDE / LIKENESS_COLOUR_SIDE };

struct ycbcr {
    double y, cb, cr; /* y from 0 to 255, and the others around 0 */
};

/* What is transparent counts as white, as it does in most copies that are saved as JPEG. */
static struct ycbcr cell_of(const struct image *cells, size_t x, size_t y) {
    const struct plane *planes = cells->planes;
    size_t at = y * LIKENESS_SIDE + x;
    if (cells->channels == CHANNELS_YUV) {
        size_t halved = y / 2 * planes[1].grid.x.count + x / 2;
        return (struct ycbcr){(planes[0].samples[at] - 16) * 255.0 / 219,
                              (planes[1].samples[halved] - 128) * 255.0 / 224,
                              (planes[2].samples[halved] - 128) * 255.0 / 224};
    }
    double backdrop = cells->channels == CHANNELS_RGBA ? 255 - planes[3].samples[at] : 0;
    double red = planes[0].samples[at] + backdrop;
    double green = planes[1].samples[at] + backdrop;
    double blue = planes[2].samples[at] + backdrop;
    double brightness = 0.299 * red + 0.587 * green + 0.114 * blue;
    return (struct ycbcr){brightness, (blue - brightness) / 1.772, (red - brightness) / 1.402};
}

static uint8_t to_byte(double value) {
    return (uint8_t)lround(fmin(fmax(value, 0), 255));
}

static void fill(struct likeness *likeness, const struct image *cells) {
    double blue[LIKENESS_COLOUR_CELLS] = {0};
    double red[LIKENESS_COLOUR_CELLS] = {0};
    for (size_t y = 0; y < LIKENESS_SIDE; y++) {
        for (size_t x = 0; x < LIKENESS_SIDE; x++) {
            struct ycbcr cell = cell_of(cells, x, y);
            size_t at = y / CELLS_PER_COLOUR * LIKENESS_COLOUR_SIDE + x / CELLS_PER_COLOUR;
            likeness->brightness[y * LIKENESS_SIDE + x] = to_byte(cell.y);
            blue[at] += cell.cb / (CELLS_PER_COLOUR * CELLS_PER_COLOUR);
            red[at] += cell.cr / (CELLS_PER_COLOUR * CELLS_PER_COLOUR);
        }
    }
    for (size_t at = 0; at < LIKENESS_COLOUR_CELLS; at++) {
        likeness->blue[at] = to_byte(128 + blue[at]);
        likeness->red[at] = to_byte(128 + red[at]);
    }
}

bool likeness_of(const struct image *image, struct likeness *likeness) {
    *likeness = (struct likeness){0};
    if (SMALLER(image->size.width, image->size.height) < LIKENESS_SIDE) return true;
    struct image cells = {0};
    bool ok = image_resize(image, (struct dimensions){LIKENESS_SIDE, LIKENESS_SIDE}, &cells);
    if (ok) fill(likeness, &cells);
    image_release(&cells);
    return ok;
}
