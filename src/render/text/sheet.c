#include "render/text/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In pixels of a sheet. A line's height is between that of its small and its capital letters. */
enum {
    LINE_HEIGHT = 24,
    STRIP_HEIGHT = 2 * LINE_HEIGHT,
    STRIP_WIDTH_MAX = 2400,
    MARGIN = LINE_HEIGHT,
};

/* Bounds the time that Tesseract spends on a sheet of lines. */
enum { STRIPS_MAX = 16, STRIP_LETTERS_MAX = 300 };

#define ENLARGEMENT_MAX 3.0F

static bool allocate(struct grey *sheet, int width, int height) {
    size_t size = (size_t)width * (size_t)height;
    *sheet = (struct grey){width, height, malloc(size)};
    if (sheet->samples) memset(sheet->samples, 255, size);
    return sheet->samples;
}

/* A strip is longer than its line, whose first or last letter may have been missed. */
static int strip_width(const struct text_line *line) {
    return SMALLER((int)(line->length / line->height * LINE_HEIGHT) + 2 * LINE_HEIGHT,
                   STRIP_WIDTH_MAX);
}

/* Writes a line in black on white, whatever its colours are. */
static void add_strip(const struct pyramid *pyramid, const struct text_line *line,
                      struct grey *sheet, int top) {
    uint8_t samples[STRIP_WIDTH_MAX * STRIP_HEIGHT];
    struct grey strip = {strip_width(line), STRIP_HEIGHT, samples};
    pyramid_cut(pyramid, (struct cut){line->centre, line->along, line->height / LINE_HEIGHT},
                &strip);
    int contrast = line->paper == line->ink ? 1 : line->paper - line->ink;
    for (int y = 0; y < strip.height; y++) {
        for (int x = 0; x < strip.width; x++) {
            int value = 40 + 225 * (samples[y * strip.width + x] - line->ink) / contrast;
            sheet->samples[(top + y) * sheet->width + MARGIN + x] =
                (uint8_t)SMALLER(LARGER(value, 0), 255);
        }
    }
}

struct strip {
    const struct text_line *line;
    float position; /* from the top of the text */
};

static int top_first(const void *a, const void *b) {
    float difference = ((const struct strip *)a)->position - ((const struct strip *)b)->position;
    return (difference > 0) - (difference < 0);
}

static int largest_first(const void *a, const void *b) {
    const struct text_line *x = ((const struct strip *)a)->line;
    const struct text_line *y = ((const struct strip *)b)->line;
    float difference =
        y->height * y->height * (float)y->letters - x->height * x->height * (float)x->letters;
    return (difference > 0) - (difference < 0);
}

/* Takes the lines that cover the most of the picture, since headings and signs are what Tesseract
 * overlooks on a whole page. */
static int choose_strips(const struct text_lines *lines, struct point along,
                         struct strip strips[TEXT_LINES_MAX]) {
    for (int i = 0; i < lines->count; i++) {
        const struct text_line *line = &lines->items[i];
        strips[i] = (struct strip){
            line, point_offset((struct point){0}, line->centre, direction_down(along))};
    }
    qsort(strips, (size_t)lines->count, sizeof *strips, largest_first);
    int count = 0;
    for (int letters = 0; count < SMALLER(lines->count, STRIPS_MAX) && letters < STRIP_LETTERS_MAX;)
        letters += strips[count++].line->letters;
    qsort(strips, (size_t)count, sizeof *strips, top_first);
    return count;
}

static bool make_lines(const struct pyramid *pyramid, const struct text_lines *lines,
                       struct grey *sheet) {
    struct strip strips[TEXT_LINES_MAX];
    int count = choose_strips(lines, lines->along, strips);
    if (count == 0) return true;
    int width = 0;
    for (int i = 0; i < count; i++) width = LARGER(width, strip_width(strips[i].line));
    if (!allocate(sheet, width + 2 * MARGIN, MARGIN + count * (STRIP_HEIGHT + MARGIN)))
        return false;
    for (int i = 0; i < count; i++) {
        add_strip(pyramid, strips[i].line, sheet, MARGIN + i * (STRIP_HEIGHT + MARGIN));
    }
    return true;
}

/* The height that three quarters of the letters reach. */
static float small_line_height(const struct text_lines *lines) {
    float best = INFINITY;
    for (const struct text_line *a = lines->items; a < lines->items + lines->count; a++) {
        int smaller = 0;
        for (const struct text_line *b = lines->items; b < lines->items + lines->count; b++)
            smaller += b->height <= a->height ? b->letters : 0;
        if (4 * smaller >= lines->letters) best = SMALLER(best, a->height);
    }
    return lines->count > 0 ? best : LINE_HEIGHT;
}

static bool is_light_on_dark(const struct text_lines *lines) {
    int light = 0;
    for (const struct text_line *line = lines->items; line < lines->items + lines->count; line++)
        light += line->ink > line->paper ? line->letters : 0;
    return 2 * light > lines->letters;
}

/* The whole picture, turned and scaled to suit most of its letters. */
static bool make_page(const struct pyramid *pyramid, const struct text_lines *lines,
                      struct grey *sheet) {
    struct point size = {(float)pyramid->levels[0].width, (float)pyramid->levels[0].height};
    struct point along = lines->along;
    float width = size.x * fabsf(along.x) + size.y * fabsf(along.y);
    float height = size.x * fabsf(along.y) + size.y * fabsf(along.x);
    float step = LARGER(small_line_height(lines) / LINE_HEIGHT, 1 / ENLARGEMENT_MAX);
    step = LARGER(step, 1.01F * sqrtf(width * height / SHEET_MAX_PIXELS));
    step = LARGER(step, LARGER(width, height) / SHEET_MAX_SIDE);
    if (!allocate(sheet, LARGER((int)(width / step), 1), LARGER((int)(height / step), 1)))
        return false;
    pyramid_cut(pyramid, (struct cut){{size.x / 2, size.y / 2}, along, step}, sheet);
    int inverted = is_light_on_dark(lines) ? sheet->width * sheet->height : 0;
    for (int i = 0; i < inverted; i++) sheet->samples[i] = 255 - sheet->samples[i];
    return true;
}

bool sheet_make(const struct pyramid *pyramid, const struct text_lines *lines,
                enum ocr_purpose purpose, struct grey *sheet) {
    *sheet = (struct grey){0};
    if (purpose == OCR_LINES) return make_lines(pyramid, lines, sheet);
    return make_page(pyramid, lines, sheet);
}
