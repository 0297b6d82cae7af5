/* Arithmetic on a square of cells, row after row. */
#pragma once

/* Four times the amount by which a cell exceeds the mean of its neighbours. Edges are mirrored. */
static inline int cell_excess(const int *cells, int side, int at) {
    int x = at % side;
    int y = at / side;
    return 4 * cells[at] - cells[x > 0 ? at - 1 : at + 1] - cells[x < side - 1 ? at + 1 : at - 1] -
           cells[y > 0 ? at - side : at + side] - cells[y < side - 1 ? at + side : at - side];
}
