// Justified rows: tiles keep their shapes, and each row takes the height at which it fills the
// width. A row depends only on what comes before it, so another page moves no finished row.

/**
 * @typedef {object} Shape
 * @property {number} ratio Width over height.
 * @property {number} [minHeight] For a tile that must hold text.
 * @property {string} [label] Shown above the tile; its row leaves room for it.
 *
 * @typedef {{ left: number, top: number, width: number, height: number }} Box
 */

const GAP = 4;
const LABEL_HEIGHT = 40;
const LEAST_HEIGHT = 90; // keeps a narrow tile wide enough for a finger
const MOST_STRETCH = 2; // of the ideal height; past it a row is left short instead

/** @param {number} width */
const idealHeight = (width) => Math.min(Math.max(100 + width / 11, 130), 340);

/** @type {(row: Shape[], width: number) => number} */
const fillingHeight = (row, width) =>
  (width - GAP * (row.length - 1)) / row.reduce((sum, shape) => sum + shape.ratio, 0);

/** @param {Shape[]} row */
const leastHeight = (row) => Math.max(...row.map((shape) => shape.minHeight ?? LEAST_HEIGHT));

/**
 * Takes shapes into a row for as long as that brings its height nearer the ideal.
 * @param {Shape[]} shapes
 * @param {number} width
 */
function breakIntoRows(shapes, width) {
  /** @param {Shape[]} row */
  const misfit = (row) => Math.abs(Math.log(fillingHeight(row, width) / idealHeight(width)));
  /** @type {Shape[][]} */
  const rows = [];
  for (const shape of shapes) {
    const row = rows.at(-1);
    const longer = [...(row ?? []), shape];
    const fits = fillingHeight(longer, width) >= leastHeight(longer);
    if (row && fits && misfit(longer) < misfit(row)) row.push(shape);
    else rows.push([shape]);
  }
  return rows;
}

/**
 * @param {Shape[]} shapes
 * @param {number} width
 * @returns {{ boxes: Box[], height: number }} A box for each shape, in whole pixels.
 */
export function justify(shapes, width) {
  const rows = breakIntoRows(shapes, width);
  /** @type {Box[]} */
  const boxes = [];
  let top = 0;
  let usual = idealHeight(width);

  for (const row of rows) {
    const filling = fillingHeight(row, width);
    const tallest = row === rows.at(-1) ? usual * 1.2 : idealHeight(width) * MOST_STRETCH;
    const exact = Math.max(filling <= tallest ? filling : usual, leastHeight(row));
    const height = Math.round(exact);
    if (row.some((shape) => shape.label)) top += LABEL_HEIGHT;

    let edge = 0;
    for (const shape of row) {
      const left = Math.round(edge);
      edge += shape.ratio * exact;
      boxes.push({ left, top, width: Math.min(Math.round(edge), width) - left, height });
      edge += GAP;
    }
    top += height + GAP;
    usual = Math.min(exact, idealHeight(width) * 1.2); // so that a short row matches the one above
  }
  return { boxes, height: top };
}
