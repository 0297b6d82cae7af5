#include "render/text/text_lines.h"

#include <stdlib.h>

#include "render/text/rows.h"

/* A row is examined in a cut that is two and a half times its height. */
enum { BAND_ROWS = 20, BAND_ROWS_PER_HEIGHT = 8, BAND_COLUMNS_MAX = 320 };

/* How much text makes a picture worth reading: the sum of its letters' heights, in thousandths of
 * the picture's longer side. One large word is enough, and a shop's name far away is not. */
enum { PROMINENCE_MIN = 115, LETTER_PROMINENCE_MAX = 30 };

enum { MANY_LETTERS = 100 };

struct collector {
    const struct pyramid *pyramid;
    float scale; /* of the level that is being searched */
    struct text_lines *lines;
};

/* Fits a straight line through the marks' centres. */
static struct text_line line_through(const struct row *row, float scale) {
    struct point mean = {0};
    for (int i = 0; i < row->count; i++)
        mean = point_move(mean, row->marks[i]->centre, 1 / (float)row->count);
    float spread = 0;
    float drift = 0;
    for (int i = 0; i < row->count; i++) {
        float x = point_offset(mean, row->marks[i]->centre, row->along);
        spread += x * x;
        drift += x * point_offset(mean, row->marks[i]->centre, direction_down(row->along));
    }
    float angle = atan2f(row->along.y, row->along.x) + atan2f(drift, spread);
    struct point along = {cosf(angle), sinf(angle)};

    const struct mark *first = row->marks[0];
    const struct mark *last = row->marks[row->count - 1];
    float start = point_offset(mean, first->centre, along) - mark_extent(first, along) / 2;
    float end = point_offset(mean, last->centre, along) + mark_extent(last, along) / 2;
    struct point centre = point_move(mean, along, (start + end) / 2);
    return (struct text_line){.centre = {centre.x * scale, centre.y * scale},
                              .along = along,
                              .length = (end - start) * scale,
                              .height = row->height * scale,
                              .letters = LARGER(row->count, (int)((end - start) / row->height))};
}

/* A pattern that fades or recedes changes the weight of its marks, but hardly their outline. */
static bool are_unlike(const struct mark *a, const struct mark *b) {
    float change = fabsf(a->xx - b->xx) + 2 * fabsf(a->xy - b->xy) + fabsf(a->yy - b->yy);
    return 8 * abs(a->area - b->area) > LARGER(a->area, b->area) && 6 * change > a->xx + a->yy;
}

/* Windows, keys and fence posts are solid, or else each is like the next. */
static bool has_letter_shapes(const struct row *row) {
    int stroked = 0;
    int unlike = 0;
    for (int i = 0; i < row->count; i++) {
        stroked += mark_has_strokes(row->marks[i]);
        unlike += i > 0 && are_unlike(row->marks[i], row->marks[i - 1]);
    }
    return 2 * stroked > row->count && 4 * unlike >= row->count;
}

struct tone {
    float mean;
    float deviation;
};

static struct tone tone_of(const uint8_t *samples, int count) {
    int sum = 0;
    int squares = 0;
    for (int i = 0; i < count; i++) {
        sum += samples[i];
        squares += samples[i] * samples[i];
    }
    float mean = (float)sum / (float)count;
    return (struct tone){mean, sqrtf(LARGER((float)squares / (float)count - mean * mean, 0))};
}

/* The plainest of the band's rows from `first` to `last`. */
static struct tone plainest_row(const struct grey *band, int first, int last) {
    struct tone best = {0, INFINITY};
    for (ptrdiff_t y = first; y <= last; y++) {
        struct tone tone = tone_of(band->samples + y * band->width, band->width);
        if (tone.deviation < best.deviation) best = tone;
    }
    return best;
}

/* Compares the ink in the rows just above and just below the body of the line. */
static float top_heaviness_of(const struct grey *band, float paper) {
    float ink[BAND_ROWS];
    float most = 1;
    for (ptrdiff_t y = 0; y < BAND_ROWS; y++) {
        ink[y] = fabsf(tone_of(band->samples + y * band->width, band->width).mean - paper);
        most = LARGER(most, ink[y]);
    }
    int top = BAND_ROWS / 2;
    int bottom = BAND_ROWS / 2;
    while (top > 3 && ink[top] > most / 2) top--;
    while (bottom < BAND_ROWS - 4 && ink[bottom] > most / 2) bottom++;
    return (ink[top - 1] + ink[top - 2] - ink[bottom + 1] - ink[bottom + 2]) / most;
}

/* Whether the line's middle varies much more than a row above it and one below it, which must be
 * of about one brightness. It also measures the ink and the paper. */
static bool stands_on_paper(const struct pyramid *pyramid, struct text_line *line, bool is_light) {
    uint8_t samples[BAND_ROWS * BAND_COLUMNS_MAX];
    float step = line->height / BAND_ROWS_PER_HEIGHT;
    struct grey band = {SMALLER((int)(line->length / step), BAND_COLUMNS_MAX), BAND_ROWS, samples};
    if (band.width < 2 * BAND_ROWS_PER_HEIGHT) return false;
    pyramid_cut(pyramid, (struct cut){line->centre, line->along, step}, &band);

    struct tone above = plainest_row(&band, 0, 6);
    struct tone below = plainest_row(&band, BAND_ROWS - 7, BAND_ROWS - 1);
    struct tone middle = tone_of(&samples[(ptrdiff_t)8 * band.width], 4 * band.width);
    float paper = (above.mean + below.mean) / 2;
    float sign = is_light ? 1 : -1;
    float ink = middle.mean + sign * 1.3F * middle.deviation;
    line->paper = (uint8_t)paper;
    line->ink = (uint8_t)SMALLER(LARGER(ink, 0), 255);
    float margin = LARGER(above.deviation, below.deviation);
    line->top_heaviness = top_heaviness_of(&band, paper);
    return margin < 0.3F * middle.deviation && fabsf(above.mean - below.mean) < middle.deviation &&
           sign * (middle.mean - paper) > 0.25F * middle.deviation;
}

static bool covers(const struct text_line *line, struct point point) {
    return fabsf(point_offset(line->centre, point, line->along)) < line->length / 2 &&
           fabsf(point_offset(line->centre, point, direction_down(line->along))) < line->height / 2;
}

/* A line is often found on two levels. The finding with more letters is kept. */
static void add_line(struct text_lines *lines, const struct text_line *line) {
    for (struct text_line *old = lines->items; old < lines->items + lines->count; old++) {
        if (!covers(old, line->centre) && !covers(line, old->centre)) continue;
        if (line->letters > old->letters) *old = *line;
        return;
    }
    if (lines->count < TEXT_LINES_MAX) lines->items[lines->count++] = *line;
}

static bool accept_row(const struct row *row, void *context) {
    const struct collector *collector = context;
    if (!has_letter_shapes(row)) return false;
    struct text_line line = line_through(row, collector->scale);
    if (!stands_on_paper(collector->pyramid, &line, row->marks[0]->is_light)) return false;
    add_line(collector->lines, &line);
    return true;
}

static int most_letters_first(const void *a, const void *b) {
    return ((const struct text_line *)b)->letters - ((const struct text_line *)a)->letters;
}

/* The mean direction of the lines that are within about 6 degrees of this one. It is as long as
 * they have letters. */
static struct point sum_of_parallels(const struct text_lines *lines, struct point along) {
    struct point sum = {0};
    for (const struct text_line *line = lines->items; line < lines->items + lines->count; line++) {
        float cosine = point_offset((struct point){0}, line->along, along);
        if (fabsf(cosine) > 0.995F)
            sum = point_move(sum, line->along, copysignf((float)line->letters, cosine));
    }
    return sum;
}

static bool is_steep(struct point along) {
    return fabsf(along.y) > fabsf(along.x);
}

static void turn_round(struct text_line *line) {
    line->along = (struct point){-line->along.x, -line->along.y};
    line->top_heaviness = -line->top_heaviness;
}

static void find_direction(struct text_lines *lines) {
    float most = 0;
    lines->along = (struct point){1, 0};
    for (int i = 0; i < lines->count; i++) {
        struct point sum = sum_of_parallels(lines, lines->items[i].along);
        float letters = hypotf(sum.x, sum.y);
        if (letters <= most) continue;
        most = letters;
        lines->along = point_move((struct point){0}, sum, copysignf(1 / letters, sum.x));
    }
    if (is_steep(lines->along) && lines->along.y < 0)
        lines->along = (struct point){-lines->along.x, -lines->along.y};
    float top_heaviness = 0;
    for (struct text_line *line = lines->items; line < lines->items + lines->count; line++) {
        if (point_offset((struct point){0}, line->along, lines->along) < 0) turn_round(line);
        top_heaviness += line->top_heaviness * (float)line->letters;
    }
    lines->seem_turned = is_steep(lines->along) && top_heaviness < 0;
}

bool text_lines_find(const struct pyramid *pyramid, struct text_lines *lines) {
    lines->count = lines->letters = 0;
    for (int level = 0; level < GREY_LEVELS; level++) {
        struct collector collector = {pyramid, (float)(1 << level), lines};
        if (!rows_find(&pyramid->levels[level], accept_row, &collector)) return false;
    }
    qsort(lines->items, (size_t)lines->count, sizeof lines->items[0], most_letters_first);
    for (int i = 0; i < lines->count; i++) lines->letters += lines->items[i].letters;
    find_direction(lines);
    return true;
}

enum text_hint text_lines_hint(const struct text_lines *lines, const struct pyramid *pyramid) {
    float side = (float)LARGER(pyramid->levels[0].width, pyramid->levels[0].height);
    float prominence = 0;
    for (const struct text_line *line = lines->items; line < lines->items + lines->count; line++)
        prominence +=
            (float)line->letters * SMALLER(1000 * line->height / side, LETTER_PROMINENCE_MAX);
    if (lines->letters >= MANY_LETTERS) return HINT_MUCH_TEXT;
    if (prominence < PROMINENCE_MIN) return HINT_NO_TEXT;
    return is_steep(lines->along) ? HINT_SIDEWAYS_TEXT : HINT_TEXT;
}

uint64_t text_lines_memory_bytes(struct dimensions size) {
    return 5 * (uint64_t)size.width * size.height / 2 + 2 * MIB;
}
