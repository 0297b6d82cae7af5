/* Finds what looks like lines of text, in any script and at any angle, without reading them. It
 * takes a small part of the time that Tesseract does, and so decides which pictures are worth that.
 *
 * A line is a straight row of marks (marks.h) of like height that stand close together. Leaves,
 * windows and fences make such rows too. So the marks must also be made of strokes, differ from
 * each other, and have a band of plain background above and below them. */
#pragma once

#include "render/text/grey.h"

struct text_line {
    struct point centre;
    struct point along; /* the direction of reading, or its opposite */
    float length;
    float height;
    int letters;         /* an estimate, where they have run together */
    uint8_t ink;         /* the brightness of its letters */
    uint8_t paper;       /* and of their background */
    float top_heaviness; /* above 0 if more strokes rise above the small letters than hang below */
};

enum { TEXT_LINES_MAX = 256 };

struct text_lines {
    struct text_line items[TEXT_LINES_MAX]; /* those with the most letters first */
    int count;
    int letters; /* of all */

    /* The direction of most lines. No line is turned by more than a right angle from it. It points
     * to the right, or down if the lines are steep. */
    struct point along;
    bool seem_turned; /* a guess that steep lines are read the other way */
};

/* Returns false without memory. */
MUST_USE bool text_lines_find(const struct pyramid *pyramid, struct text_lines *lines);

enum text_hint text_lines_hint(const struct text_lines *lines, const struct pyramid *pyramid);

/* All that pyramid_of and text_lines_find allocate for a picture of that size. */
uint64_t text_lines_memory_bytes(struct dimensions size);
