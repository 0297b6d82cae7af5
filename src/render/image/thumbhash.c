/* The picture is averaged down to a square of cells, and split into lightness, two colour
 * differences and alpha. Of each one's cosine transform, a triangle of low frequencies is kept. */
#include "render/image/thumbhash.h"

#include <math.h>

enum { SIDE = 32, CELLS = SIDE * SIDE, FREQUENCIES_MAX = 7 };
enum { RED, GREEN, BLUE, ALPHA };
enum { LIGHTNESS, YELLOW_BLUE, RED_GREEN }; /* the same planes, after separate_colours */

struct cells {
    double planes[PLANES_MAX][CELLS]; /* colours from 0 to 1, premultiplied */
};

struct spectrum {
    double mean;
    double peak; /* the largest of the terms, either way */
    size_t count;
    double terms[FREQUENCIES_MAX * FREQUENCIES_MAX];
};

static double average_cell(const struct plane *plane, size_t cell) {
    size_t width = plane->grid.x.count;
    size_t height = plane->grid.y.count;
    size_t left = cell % SIDE * width / SIDE;
    size_t top = cell / SIDE * height / SIDE;
    size_t right = LARGER((cell % SIDE + 1) * width / SIDE, left + 1);
    size_t bottom = LARGER((cell / SIDE + 1) * height / SIDE, top + 1);
    uint32_t sum = 0;
    for (size_t y = top; y < bottom; y++) {
        for (size_t x = left; x < right; x++) sum += plane->samples[y * width + x];
    }
    return sum / (double)((right - left) * (bottom - top));
}

static double clamp(double value, double most) {
    return fmin(fmax(value, 0), most);
}

static void fill_cell(struct cells *cells, const struct image *image, size_t cell) {
    double values[PLANES_MAX] = {[ALPHA] = 255};
    for (size_t i = 0; i < image->plane_count; i++) {
        values[i] = average_cell(&image->planes[i], cell);
    }
    if (image->channels == CHANNELS_YUV) { /* BT.601 */
        double y = (values[0] - 16) * 1.164;
        double u = values[1] - 128;
        double v = values[2] - 128;
        values[RED] = y + 1.596 * v;
        values[GREEN] = y - 0.392 * u - 0.813 * v;
        values[BLUE] = y + 2.017 * u;
    }
    for (size_t i = 0; i < PLANES_MAX; i++) {
        cells->planes[i][cell] = clamp(values[i], values[ALPHA]) / 255;
    }
}

static double mean_of(const double *plane) {
    double sum = 0;
    for (size_t cell = 0; cell < CELLS; cell++) sum += plane[cell];
    return sum / CELLS;
}

/* What is transparent is first laid over the average colour, so that it adds no edges. */
static void separate_colours(struct cells *cells, double opacity) {
    for (size_t i = RED; i <= BLUE; i++) {
        double average = opacity > 0 ? mean_of(cells->planes[i]) / opacity : 0;
        for (size_t cell = 0; cell < CELLS; cell++) {
            cells->planes[i][cell] += average * (1 - cells->planes[ALPHA][cell]);
        }
    }
    for (size_t cell = 0; cell < CELLS; cell++) {
        double red = cells->planes[RED][cell];
        double green = cells->planes[GREEN][cell];
        double blue = cells->planes[BLUE][cell];
        cells->planes[LIGHTNESS][cell] = (red + green + blue) / 3;
        cells->planes[YELLOW_BLUE][cell] = (red + green) / 2 - blue;
        cells->planes[RED_GREEN][cell] = red - green;
    }
}

static double cosine_term(const double *plane, uint32_t across, uint32_t down) {
    double wave[SIDE];
    for (int x = 0; x < SIDE; x++) wave[x] = cos(M_PI * across * (x + 0.5) / SIDE);
    double sum = 0;
    for (int y = 0; y < SIDE; y++) {
        double row = 0;
        for (int x = 0; x < SIDE; x++) row += *plane++ * wave[x];
        sum += row * cos(M_PI * down * (y + 0.5) / SIDE);
    }
    return sum / CELLS;
}

static struct spectrum transform(const double *plane, uint32_t columns, uint32_t rows) {
    struct spectrum spectrum = {.mean = mean_of(plane)};
    for (uint32_t down = 0; down < rows; down++) {
        for (uint32_t across = down == 0; across * rows < columns * (rows - down); across++) {
            double term = cosine_term(plane, across, down);
            spectrum.terms[spectrum.count++] = term;
            spectrum.peak = fmax(spectrum.peak, fabs(term));
        }
    }
    return spectrum;
}

/* Fields are packed from the lowest bit of the first byte on. */
struct writer {
    struct thumb_hash hash;
    size_t bits;
};

static void put_bits(struct writer *w, uint32_t value, int bits) {
    for (int i = 0; i < bits; i++, w->bits++) {
        w->hash.bytes[w->bits / 8] |= (uint8_t)((value >> i & 1) << w->bits % 8);
    }
    w->hash.size = (uint8_t)((w->bits + 7) / 8);
}

static void put_fraction(struct writer *w, double zero_to_one, int bits) {
    put_bits(w, (uint32_t)lround(clamp(zero_to_one, 1) * ((1 << bits) - 1)), bits);
}

static void put_terms(struct writer *w, const struct spectrum *spectrum) {
    for (size_t i = 0; i < spectrum->count; i++) {
        double term = spectrum->peak > 0 ? spectrum->terms[i] / spectrum->peak : 0;
        put_fraction(w, (term + 1) / 2, 4);
    }
}

static uint32_t frequencies_along(uint32_t side, struct dimensions size, bool has_alpha) {
    double share = (double)side / LARGER(size.width, size.height);
    return (uint32_t)fmax(round(share * (has_alpha ? 5 : FREQUENCIES_MAX)), 1);
}

struct thumb_hash thumb_hash_of(const struct image *image) {
    struct cells cells;
    for (size_t cell = 0; cell < CELLS; cell++) fill_cell(&cells, image, cell);
    struct spectrum alpha = {.mean = mean_of(cells.planes[ALPHA])};
    bool has_alpha = alpha.mean < 1;
    separate_colours(&cells, alpha.mean);

    uint32_t columns = frequencies_along(image->size.width, image->size, has_alpha);
    uint32_t rows = frequencies_along(image->size.height, image->size, has_alpha);
    bool is_landscape = image->size.width > image->size.height;
    struct spectrum lightness =
        transform(cells.planes[LIGHTNESS], LARGER(columns, 3), LARGER(rows, 3));
    struct spectrum yellow_blue = transform(cells.planes[YELLOW_BLUE], 3, 3);
    struct spectrum red_green = transform(cells.planes[RED_GREEN], 3, 3);

    struct writer w = {0};
    put_fraction(&w, lightness.mean, 6);
    put_fraction(&w, (yellow_blue.mean + 1) / 2, 6);
    put_fraction(&w, (red_green.mean + 1) / 2, 6);
    put_fraction(&w, lightness.peak, 5);
    put_bits(&w, has_alpha, 1);
    put_bits(&w, is_landscape ? rows : columns, 3);
    put_fraction(&w, yellow_blue.peak, 6);
    put_fraction(&w, red_green.peak, 6);
    put_bits(&w, is_landscape, 1);
    if (has_alpha) {
        alpha = transform(cells.planes[ALPHA], 5, 5);
        put_fraction(&w, alpha.mean, 4);
        put_fraction(&w, alpha.peak, 4);
    }
    put_terms(&w, &lightness);
    put_terms(&w, &yellow_blue);
    put_terms(&w, &red_green);
    put_terms(&w, &alpha);
    return w.hash;
}
