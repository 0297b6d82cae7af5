#include "render/image/resize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "render/image/convolve.h"

enum { LOBES = 3 };

/* Output sample i is made of the `taps` input samples from firsts[i] on. Taps that lie past the
 * picture have no weight. */
struct filter {
    size_t taps;
    uint32_t *firsts;
    int16_t *weights;
};

/* The vertical filter runs first: it vectorises best, and leaves fewer rows for the horizontal
 * one. */
struct resizer {
    struct grid from;
    struct plane *to;
    struct filter down;
    struct filter across;
    uint32_t rows_added;
    uint32_t rows_made;
    uint8_t *ring;          /* the last down.taps rows */
    const uint8_t **window; /* the same rows, in order */
    int16_t *combined;      /* one row between the passes */
    uint8_t *finished;      /* one row after them, padded */
    float *curve;           /* one sample's weights before rounding */
    max_align_t storage[];  /* holds all of the above */
};

static size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static size_t padded(struct axis axis) {
    return round_up(axis.count, CONVOLVE_BLOCK);
}

/* How far the filter is stretched, in input samples. */
static double stretch(struct axis from, struct axis to) {
    return fmax(from.length / to.length, 1);
}

static size_t count_taps(struct axis from, struct axis to, size_t multiple) {
    return round_up(SMALLER((size_t)ceil(2 * LOBES * stretch(from, to)), from.count), multiple);
}

static float lanczos(float x) {
    if (fabsf(x) >= LOBES) return 0;
    if (fabsf(x) < 1e-4F) return 1;
    float angle = (float)M_PI * x;
    float third = sinf(angle / 3);
    float whole = third * (3 - 4 * third * third); /* sin(angle), without a second call */
    return LOBES * whole * third / (angle * angle);
}

/* Rounds the running sum rather than each weight, so that a flat colour stays exactly itself. */
static void round_weights(int16_t *weights, const float *curve, size_t count) {
    double total = 0;
    for (size_t t = 0; t < count; t++) total += curve[t];

    double scale = (1 << WEIGHT_BITS) / total;
    double running = 0;
    long given = 0;
    for (size_t t = 0; t < count; t++) {
        running += curve[t];
        long due = lrint(running * scale);
        weights[t] = (int16_t)(due - given);
        given = due;
    }
}

static void fill_filter(struct filter *f, struct axis from, struct axis to, float *curve) {
    double width = stretch(from, to);
    size_t reach = count_taps(from, to, 1); /* the rest are padding */
    for (uint32_t i = 0; i < to.count; i++) {
        double centre = from.start + (i + 0.5 - to.start) * from.length / to.length - 0.5;
        uint32_t first = (uint32_t)fmax(floor(centre - LOBES * width) + 1, 0);
        size_t count = SMALLER(reach, from.count - first);
        for (size_t t = 0; t < count; t++) {
            curve[t] = lanczos((float)(((double)(first + t) - centre) / width));
        }
        f->firsts[i] = first;
        round_weights(f->weights + i * f->taps, curve, count);
    }
}

static void *carve(char *storage, size_t *used, size_t size) {
    void *part = storage ? storage + *used : NULL;
    *used += round_up(size, sizeof(max_align_t));
    return part;
}

/* Divides `storage` among the buffers and returns their total size; with NULL it only measures. */
static size_t lay_out(struct resizer *r, char *storage, struct grid from, struct grid to) {
    size_t used = 0;
    size_t down = r->down.taps = count_taps(from.y, to.y, DOWN_TAP_BLOCK);
    size_t across = r->across.taps = count_taps(from.x, to.x, ACROSS_TAP_BLOCK);
    r->down.firsts = carve(storage, &used, to.y.count * sizeof(uint32_t));
    r->down.weights = carve(storage, &used, to.y.count * down * sizeof(int16_t));
    r->across.firsts = carve(storage, &used, padded(to.x) * sizeof(uint32_t));
    r->across.weights = carve(storage, &used, padded(to.x) * across * sizeof(int16_t));
    r->ring = carve(storage, &used, down * padded(from.x));
    r->window = carve(storage, &used, down * sizeof(uint8_t *));
    r->curve = carve(storage, &used, LARGER(down, across) * sizeof(float));
    r->finished = carve(storage, &used, padded(to.x));
    r->combined = carve(storage, &used, (padded(from.x) + across) * sizeof(int16_t));
    return used;
}

uint64_t resizer_memory_bytes(struct grid from, struct grid to) {
    struct resizer measured;
    return sizeof measured + lay_out(&measured, NULL, from, to);
}

struct resizer *resizer_open(struct grid from, struct plane *to) {
    struct resizer *r = calloc(1, resizer_memory_bytes(from, to->grid));
    if (!r) return NULL;
    r->from = from;
    r->to = to;
    lay_out(r, (char *)r->storage, from, to->grid);
    fill_filter(&r->down, from.y, to->grid.y, r->curve);
    fill_filter(&r->across, from.x, to->grid.x, r->curve);
    return r;
}

static uint8_t *ring_row(const struct resizer *r, size_t y) {
    return r->ring + y % r->down.taps * padded(r->from.x);
}

static void make_row(struct resizer *r, size_t y) {
    const struct convolver *convolver = convolver_fastest();
    struct axis x = r->to->grid.x;
    for (size_t t = 0; t < r->down.taps; t++) r->window[t] = ring_row(r, r->down.firsts[y] + t);
    convolver->down(r->combined, padded(r->from.x), r->window, r->down.weights + y * r->down.taps,
                    r->down.taps);
    convolver->across(r->finished, padded(x), r->combined, r->across.firsts, r->across.weights,
                      r->across.taps);
    memcpy(r->to->samples + y * x.count, r->finished, x.count);
}

void resizer_add_row(struct resizer *r, const uint8_t *samples) {
    memcpy(ring_row(r, r->rows_added++), samples, r->from.x.count);
    while (r->rows_made < r->to->grid.y.count) {
        size_t needed = SMALLER(r->down.firsts[r->rows_made] + r->down.taps, r->from.y.count);
        if (r->rows_added < needed) break;
        make_row(r, r->rows_made++);
    }
}

void resizer_close(struct resizer *r) {
    free(r);
}
