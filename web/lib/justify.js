// Justified rows by day. Tiles keep their shapes, and each row takes the height at which it fills
// the width. A day starts a row, but days of a few photos share one.

/**
 * @typedef {object} Shape
 * @property {number} ratio Width over height.
 * @property {number} [minHeight] For a tile that must hold text.
 * @property {boolean} startsDay It has a label above it.
 *
 * @typedef {object} Box
 * @property {number} left
 * @property {number} top
 * @property {number} width
 * @property {number} height
 *
 * @typedef {{ boxes: Box[], height: number }} Arrangement A box for each shape, in whole pixels.
 */

export const LABEL_HEIGHT = 44;
const GAP = 4;
const GAP_BETWEEN_DAYS = 16;
const LEAST_LABEL_WIDTH = 116;
const LEAST_HEIGHT = 90; // keeps a narrow tile wide enough for a finger
const MOST_STRETCH = 2; // of the ideal height; past it a row is left short instead
const MOST_STRETCH_AT_END = 1.3;

const FEED_WIDTH = 600; // the medium thumbnail's
const FEED_TALLEST = 750;
const FEED_CAPTION_HEIGHT = 48;

/** @param {number} width */
const idealHeight = (width) => Math.min(Math.max(96 + width / 11, 124), 340);

/** @type {(shape: Shape, index: number) => number} */
const gapBefore = ({ startsDay }, index) => (index === 0 ? 0 : startsDay ? GAP_BETWEEN_DAYS : GAP);

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {Shape[]} row */
const ratioOf = (row) => sum(row.map(({ ratio }) => ratio));

/** @type {(row: Shape[], width: number) => number} */
const fillingHeight = (row, width) => (width - sum(row.map(gapBefore))) / ratioOf(row);

/** @param {Shape[]} row */
const leastHeight = (row) => Math.max(...row.map((shape) => shape.minHeight ?? LEAST_HEIGHT));

/** @param {Shape[]} shapes */
function splitIntoDays(shapes) {
  /** @type {Shape[][]} */
  const days = [];
  for (const shape of shapes) {
    if (shape.startsDay || days.length === 0) days.push([]);
    days[days.length - 1].push(shape);
  }
  return days;
}

/**
 * A row takes more for as long as that brings its height nearer the ideal.
 * @type {(row: Shape[], more: Shape[], width: number) => boolean}
 */
function takes(row, more, width) {
  /** @param {Shape[]} shapes */
  const misfit = (shapes) => Math.abs(Math.log(fillingHeight(shapes, width) / idealHeight(width)));
  const longer = [...row, ...more];
  return fillingHeight(longer, width) >= leastHeight(longer) && misfit(longer) < misfit(row);
}

/** @type {(row: Shape[], day: Shape[], width: number) => boolean} */
function takesDay(row, day, width) {
  if (!row[0].startsDay || !takes(row, day, width)) return false;
  const longer = [...row, ...day];
  const height = Math.min(fillingHeight(longer, width), idealHeight(width));
  return splitIntoDays(longer).every((it) => ratioOf(it) * height >= LEAST_LABEL_WIDTH);
}

/** @type {(shapes: Shape[], width: number) => Shape[][]} */
function breakIntoRows(shapes, width) {
  /** @type {Shape[][]} */
  const rows = [];
  for (const day of splitIntoDays(shapes)) {
    const last = rows.at(-1);
    if (last && takesDay(last, day, width)) {
      last.push(...day);
      continue;
    }
    for (const [index, shape] of day.entries()) {
      const row = rows[rows.length - 1];
      if (index > 0 && takes(row, [shape], width)) row.push(shape);
      else rows.push([shape]);
    }
  }
  return rows;
}

/**
 * @param {Shape[]} shapes
 * @param {number} width
 * @param {boolean} goesOn More of the last day follows, so its last row is filled if it can be.
 * @returns {Arrangement}
 */
export function justify(shapes, width, goesOn) {
  const rows = breakIntoRows(shapes, width);
  const ideal = idealHeight(width);
  /** @type {Box[]} */
  const boxes = [];
  let top = 0;

  for (const [number, row] of rows.entries()) {
    const filling = fillingHeight(row, width);
    const endsDay = rows[number + 1]?.[0].startsDay ?? !goesOn;
    const tallest = ideal * (endsDay ? MOST_STRETCH_AT_END : MOST_STRETCH);
    const exact = Math.max(filling <= tallest ? filling : ideal, leastHeight(row));
    const height = Math.round(exact);
    if (row[0].startsDay) top += LABEL_HEIGHT;

    let edge = 0;
    for (const [index, shape] of row.entries()) {
      edge += gapBefore(shape, index);
      const left = Math.round(edge);
      edge += shape.ratio * exact;
      boxes.push({ left, top, width: Math.min(Math.round(edge), width) - left, height });
    }
    top += height + GAP;
  }
  return { boxes, height: top };
}

/**
 * One column, with room for a caption under each picture.
 * @type {(shapes: Shape[], room: number) => Arrangement}
 */
export function stack(shapes, room) {
  const width = Math.min(room, FEED_WIDTH);
  const left = Math.round((room - width) / 2);
  let bottom = 0;
  const boxes = shapes.map(({ ratio, minHeight, startsDay }) => {
    const top = bottom + (startsDay ? LABEL_HEIGHT : 0);
    const height = minHeight ?? Math.round(Math.min(width / ratio, FEED_TALLEST));
    bottom = top + height + FEED_CAPTION_HEIGHT;
    return { left, top, width, height };
  });
  return { boxes, height: bottom };
}

/**
 * Roughly the height that one photo adds, for those whose shapes are not known yet.
 * @type {(width: number, isFeed: boolean) => number}
 */
export function heightPerPhoto(width, isFeed) {
  if (isFeed) return Math.min(width, FEED_WIDTH) + FEED_CAPTION_HEIGHT;
  return (idealHeight(width) ** 2 * 1.5) / width;
}
