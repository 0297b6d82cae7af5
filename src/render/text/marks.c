#include "render/text/marks.h"

#include <stdlib.h>
#include <string.h>

/* A pixel is dark or light by the darkest and the lightest pixel in its own tile and the eight
 * around it. Where those two are too much alike, it is neither. */
enum { TILE = 8, CONTRAST_MIN = 40 };
enum shade { SHADE_NONE, SHADE_DARK, SHADE_LIGHT };

enum { AREA_MIN = 8, AREA_MAX = 2000, SEEDS_MAX = 4096 };

struct range {
    uint8_t darkest;
    uint8_t lightest;
};

struct search {
    const struct grey *grey;
    int columns; /* of tiles */
    int rows;
    struct range *ranges;
    uint8_t *shades; /* an enum shade for each pixel; SHADE_NONE once it belongs to a mark */
    struct seed {
        int x, y;
    } seeds[SEEDS_MAX];
    int seed_count;
};

static struct range widen(struct range a, struct range b) {
    return (struct range){SMALLER(a.darkest, b.darkest), LARGER(a.lightest, b.lightest)};
}

static struct range range_of_tile(const struct grey *grey, int column, int row) {
    struct range range = {255, 0};
    int width = SMALLER(TILE, grey->width - column * TILE);
    for (int y = row * TILE; y < SMALLER((row + 1) * TILE, grey->height); y++) {
        const uint8_t *p = &grey->samples[y * grey->width + column * TILE];
        for (int x = 0; x < width; x++) range = widen(range, (struct range){p[x], p[x]});
    }
    return range;
}

/* Returns 0 where there is too little contrast. */
static uint8_t threshold_of_tile(const struct search *s, int column, int row) {
    struct range range = {255, 0};
    for (int y = LARGER(row - 1, 0); y < SMALLER(row + 2, s->rows); y++) {
        for (int x = LARGER(column - 1, 0); x < SMALLER(column + 2, s->columns); x++)
            range = widen(range, s->ranges[y * s->columns + x]);
    }
    if (range.lightest - range.darkest < CONTRAST_MIN) return 0;
    return (uint8_t)((range.darkest + range.lightest) / 2);
}

static void shade_tile(struct search *s, int column, int row) {
    const struct grey *grey = s->grey;
    uint8_t threshold = threshold_of_tile(s, column, row);
    int width = SMALLER(TILE, grey->width - column * TILE);
    for (int y = row * TILE; threshold && y < SMALLER((row + 1) * TILE, grey->height); y++) {
        const uint8_t *from = &grey->samples[y * grey->width + column * TILE];
        uint8_t *to = &s->shades[y * grey->width + column * TILE];
        for (int x = 0; x < width; x++) to[x] = SHADE_DARK + (from[x] > threshold);
    }
}

/* Notes each run of that shade which touches the pixels from `left` to `right`. An area with more
 * branches than there is room for is no letter, and falls apart into several. */
static void add_seeds(struct search *s, uint8_t shade, int left, int right, int y) {
    if (y < 0 || y >= s->grey->height) return;
    const uint8_t *row = &s->shades[(ptrdiff_t)y * s->grey->width];
    const uint8_t *end = row + SMALLER(right + 2, s->grey->width);
    const uint8_t *p = row + LARGER(left - 1, 0);
    while (s->seed_count < SEEDS_MAX && (p = memchr(p, shade, (size_t)(end - p)))) {
        s->seeds[s->seed_count++] = (struct seed){(int)(p - row), y};
        while (p < end && *p == shade) p++;
    }
}

struct moments {
    double area, x, y, xx, xy, yy;
};

static void add_run(struct moments *m, int left, int right, int row) {
    double length = right - left + 1;
    double x = (left + right + 1) / 2.0;
    double y = row + 0.5;
    m->area += length;
    m->x += length * x;
    m->y += length * y;
    m->xx += length * (x * x + length * length / 12);
    m->xy += length * x * y;
    m->yy += length * (y * y + 1.0 / 12);
}

/* Erases the area that holds that pixel, and measures it. */
static struct moments flood(struct search *s, struct seed start, uint8_t shade) {
    struct moments moments = {0};
    s->seeds[s->seed_count++] = start;
    while (s->seed_count > 0) {
        struct seed seed = s->seeds[--s->seed_count];
        uint8_t *row = &s->shades[(ptrdiff_t)seed.y * s->grey->width];
        if (row[seed.x] != shade) continue;
        int left = seed.x;
        int right = seed.x;
        row[seed.x] = SHADE_NONE;
        while (left > 0 && row[left - 1] == shade) row[--left] = SHADE_NONE;
        while (right + 1 < s->grey->width && row[right + 1] == shade) row[++right] = SHADE_NONE;
        add_run(&moments, left, right, seed.y);
        add_seeds(s, shade, left, right, seed.y - 1);
        add_seeds(s, shade, left, right, seed.y + 1);
    }
    return moments;
}

static struct mark mark_of(const struct search *s, struct moments m, uint8_t shade) {
    double x = m.x / m.area;
    double y = m.y / m.area;
    return (struct mark){.centre = {(float)x, (float)y},
                         .xx = (float)(m.xx / m.area - x * x),
                         .xy = (float)(m.xy / m.area - x * y),
                         .yy = (float)(m.yy / m.area - y * y),
                         .area = (int)m.area,
                         .is_light = shade == SHADE_LIGHT,
                         .threshold = threshold_of_tile(s, (int)x / TILE, (int)y / TILE)};
}

static int collect(struct search *s, struct mark marks[MARKS_MAX]) {
    int count = 0;
    for (int y = 0; y < s->grey->height; y++) {
        const uint8_t *row = &s->shades[(ptrdiff_t)y * s->grey->width];
        for (int x = 0, width = s->grey->width; x < width; x++) {
            uint8_t shade = row[x];
            if (shade == SHADE_NONE) continue;
            struct moments moments = flood(s, (struct seed){x, y}, shade);
            if (moments.area < AREA_MIN || moments.area > AREA_MAX) continue;
            marks[count++] = mark_of(s, moments, shade);
            if (count == MARKS_MAX) return count;
        }
    }
    return count;
}

int marks_find(const struct grey *grey, struct mark marks[MARKS_MAX]) {
    struct search s = {.grey = grey,
                       .columns = (grey->width + TILE - 1) / TILE,
                       .rows = (grey->height + TILE - 1) / TILE};
    int tiles = s.columns * s.rows;
    s.ranges = calloc((size_t)tiles, sizeof *s.ranges);
    s.shades = calloc((size_t)grey->width, (size_t)grey->height);
    int count = -1;
    if (s.ranges && s.shades) {
        for (int i = 0; i < tiles; i++)
            s.ranges[i] = range_of_tile(grey, i % s.columns, i / s.columns);
        for (int i = 0; i < tiles; i++) shade_tile(&s, i % s.columns, i / s.columns);
        count = collect(&s, marks);
    }
    free(s.ranges);
    free(s.shades);
    return count;
}

/* A solid rectangle has the area 12 * sqrt(determinant), and a solid ellipse a little more. */
bool mark_has_strokes(const struct mark *mark) {
    float determinant = mark->xx * mark->yy - mark->xy * mark->xy;
    return (float)mark->area < 0.72F * 12 * sqrtf(LARGER(determinant, 0));
}
