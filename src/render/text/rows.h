/* Joins marks into straight rows, in which neighbours are close together and of like height. */
#pragma once

#include "render/text/marks.h"

enum { ROW_MARKS_MIN = 4, ROW_MARKS_MAX = 128 };

struct row {
    const struct mark *marks[ROW_MARKS_MAX]; /* in order */
    int count;
    struct point along;
    float height; /* the mean of its marks' */
};

/* Calls `accept` for each row of at least ROW_MARKS_MIN marks in that picture. The marks of a row
 * that it accepts are put into no other. Returns false without memory. */
MUST_USE bool rows_find(const struct grey *grey, bool (*accept)(const struct row *, void *context),
                        void *context);
