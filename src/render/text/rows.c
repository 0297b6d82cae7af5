#include "render/text/rows.h"

#include <stdlib.h>
#include <string.h>

enum { CELL = 24, NO_MARK = -1, THRESHOLDS_APART_MAX = 30 };
#define HEIGHT_MIN 5.0F
#define HEIGHT_MAX 48.0F

/* Relative to the row's height. */
#define GAP_MAX 1.2F
#define OFF_LINE_MAX 0.4F
#define HEIGHT_RATIO_MAX 1.7F

enum use { USE_NONE, USE_IN_REFUSED_ROW, USE_IN_ACCEPTED_ROW };

/* The marks of each square cell of the picture are a linked list, so that neighbours are found
 * without looking at all. */
struct finder {
    struct mark marks[MARKS_MAX];
    int next_in_cell[MARKS_MAX];
    uint8_t uses[MARKS_MAX];
    int columns;
    int rows;
    int first_in_cell[];
};

static struct point direction_between(struct point from, struct point to) {
    struct point d = {to.x - from.x, to.y - from.y};
    float length = sqrtf(d.x * d.x + d.y * d.y);
    return length > 0 ? (struct point){d.x / length, d.y / length} : (struct point){1, 0};
}

/* The gap between the row's last mark and this one, in heights; INFINITY if it cannot come next. A
 * row of one mark has no direction yet, and takes any. */
static float gap_to(const struct row *row, const struct mark *mark) {
    const struct mark *last = row->marks[row->count - 1];
    if (mark == last || mark->is_light != last->is_light ||
        abs(mark->threshold - last->threshold) > THRESHOLDS_APART_MAX)
        return INFINITY;
    bool is_first = row->count == 1;
    struct point along = is_first ? direction_between(last->centre, mark->centre) : row->along;
    struct point down = direction_down(along);
    float height = is_first ? mark_extent(last, down) : row->height;
    float distance = point_offset(last->centre, mark->centre, along);
    if (height < HEIGHT_MIN || height > HEIGHT_MAX || distance < height / 5 ||
        fabsf(point_offset(last->centre, mark->centre, down)) > OFF_LINE_MAX * height)
        return INFINITY;
    float ratio = mark_extent(mark, down) / height;
    if (ratio > HEIGHT_RATIO_MAX || ratio < 1 / HEIGHT_RATIO_MAX) return INFINITY;
    return (distance - (mark_extent(last, along) + mark_extent(mark, along)) / 2) / height;
}

static const struct mark *find_next(const struct finder *f, const struct row *row) {
    const struct mark *last = row->marks[row->count - 1];
    float size = sqrtf(12 * (last->xx + last->yy));
    float reach = SMALLER(size / 2 + 2 * (row->count == 1 ? size / 2 : row->height), 3 * CELL);
    int left = LARGER((int)(last->centre.x - reach) / CELL, 0);
    int right = SMALLER((int)(last->centre.x + reach) / CELL, f->columns - 1);
    int top = LARGER((int)(last->centre.y - reach) / CELL, 0);
    int bottom = SMALLER((int)(last->centre.y + reach) / CELL, f->rows - 1);

    const struct mark *best = NULL;
    float least_gap = GAP_MAX;
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            int i = f->first_in_cell[y * f->columns + x];
            for (; i != NO_MARK; i = f->next_in_cell[i]) {
                if (f->uses[i] == USE_IN_ACCEPTED_ROW) continue;
                float gap = gap_to(row, &f->marks[i]);
                if (gap >= least_gap) continue;
                best = &f->marks[i];
                least_gap = gap;
            }
        }
    }
    return best;
}

static void extend(const struct finder *f, struct row *row) {
    for (const struct mark *next; row->count < ROW_MARKS_MAX && (next = find_next(f, row));) {
        row->marks[row->count++] = next;
        row->along = direction_between(row->marks[0]->centre, next->centre);
        struct point down = direction_down(row->along);
        if (row->count == 2) row->height = mark_extent(row->marks[0], down);
        row->height += (mark_extent(next, down) - row->height) / (float)row->count;
    }
}

static void reverse(struct row *row) {
    for (int a = 0, b = row->count - 1; a < b; a++, b--) {
        const struct mark *kept = row->marks[a];
        row->marks[a] = row->marks[b];
        row->marks[b] = kept;
    }
    row->along = (struct point){-row->along.x, -row->along.y};
}

static void sort_into_cells(struct finder *f, int count) {
    for (int i = 0; i < f->columns * f->rows; i++) f->first_in_cell[i] = NO_MARK;
    for (int i = 0; i < count; i++) {
        struct point centre = f->marks[i].centre;
        int *first = &f->first_in_cell[(int)centre.y / CELL * f->columns + (int)centre.x / CELL];
        f->next_in_cell[i] = *first;
        *first = i;
    }
}

/* A long row that was refused is not begun again from each of its marks, which would take a time
 * that grows with the square of its length. */
static void note_use(struct finder *f, const struct row *row, bool is_accepted) {
    if (!is_accepted && row->count < 2 * ROW_MARKS_MIN) return;
    for (int i = 0; i < row->count; i++)
        f->uses[row->marks[i] - f->marks] = is_accepted ? USE_IN_ACCEPTED_ROW : USE_IN_REFUSED_ROW;
}

bool rows_find(const struct grey *grey, bool (*accept)(const struct row *, void *context),
               void *context) {
    int columns = grey->width / CELL + 1;
    int rows = grey->height / CELL + 1;
    struct finder *f = calloc(1, sizeof *f + sizeof(int) * (size_t)columns * (size_t)rows);
    if (!f) return false;
    f->columns = columns;
    f->rows = rows;
    int count = marks_find(grey, f->marks);
    sort_into_cells(f, count);

    struct row row;
    for (int i = 0; i < count; i++) {
        if (f->uses[i] != USE_NONE || !mark_has_strokes(&f->marks[i])) continue;
        row.marks[0] = &f->marks[i];
        row.count = 1;
        extend(f, &row);
        if (row.count == 1) continue;
        reverse(&row);
        extend(f, &row);
        if (row.count >= ROW_MARKS_MIN) note_use(f, &row, accept(&row, context));
    }
    free(f);
    return count >= 0;
}
