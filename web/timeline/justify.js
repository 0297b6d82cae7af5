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
const MOST_STRETCH_AT_END = 1.4;
const SHORT_ROW_COST = Math.log(MOST_STRETCH_AT_END) ** 2;

const FEED_SIDE = 600; // the medium thumbnail's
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
 * How far from the ideal a row is when it fills the width. One photo is always allowed.
 * @type {(row: Shape[], width: number) => number}
 */
function rowCost(row, width) {
  const height = fillingHeight(row, width);
  if (row.length > 1 && height < leastHeight(row)) return Infinity;
  return Math.log(height / idealHeight(width)) ** 2;
}

/** @type {(row: Shape[], day: Shape[], width: number) => boolean} */
function takesDay(row, day, width) {
  const longer = [...row, ...day];
  if (!row[0].startsDay || rowCost(longer, width) >= rowCost(row, width)) return false;
  const height = Math.min(fillingHeight(longer, width), idealHeight(width));
  return splitIntoDays(longer).every((it) => ratioOf(it) * height >= LEAST_LABEL_WIDTH);
}

/**
 * Splits a day into the rows with the least total cost, by dynamic programming.
 * @type {(day: Shape[], width: number, mayEndShort: boolean) => Shape[][]}
 */
function breakDay(day, width, mayEndShort) {
  /** For the first N shapes: their least cost, and where their last row starts. */
  const best = [{ cost: 0, start: 0 }];
  for (let end = 1; end <= day.length; end++) {
    best[end] = { cost: Infinity, start: end - 1 };
    for (let start = end - 1; start >= 0; start--) {
      const row = day.slice(start, end);
      const height = fillingHeight(row, width);
      const fits = height > Math.max(idealHeight(width), leastHeight(row));
      const isShort = mayEndShort && end === day.length && fits;
      const cost =
        best[start].cost + Math.min(rowCost(row, width), isShort ? SHORT_ROW_COST : Infinity);
      if (cost < best[end].cost) best[end] = { cost, start };
      if (height < idealHeight(width) / MOST_STRETCH) break;
    }
  }
  const rows = [];
  for (let end = day.length; end > 0; end = best[end].start) {
    rows.unshift(day.slice(best[end].start, end));
  }
  return rows;
}

/** @type {(shapes: Shape[], width: number, goesOn: boolean) => Shape[][]} */
function breakIntoRows(shapes, width, goesOn) {
  const days = splitIntoDays(shapes);
  /** @type {Shape[][]} */
  const rows = [];
  for (const day of days) {
    const last = rows.at(-1);
    const isWhole = !goesOn || day !== days.at(-1);
    if (last && isWhole && takesDay(last, day, width)) last.push(...day);
    else rows.push(...breakDay(day, width, isWhole));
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
  const rows = breakIntoRows(shapes, width, goesOn);
  const ideal = idealHeight(width);
  /** @type {Box[]} */
  const boxes = [];
  let top = 0;

  for (const [number, row] of rows.entries()) {
    const filling = fillingHeight(row, width);
    const endsDay = rows[number + 1]?.[0].startsDay ?? !goesOn;
    const tallest = ideal * (endsDay ? MOST_STRETCH_AT_END : MOST_STRETCH);
    const usual = row[0].startsDay ? ideal : Math.min(boxes.at(-1)?.height ?? ideal, tallest);
    const exact = Math.max(filling <= tallest ? filling : usual, leastHeight(row));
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
  const width = Math.min(room, FEED_SIDE);
  const left = Math.round((room - width) / 2);
  let bottom = 0;
  const boxes = shapes.map(({ ratio, minHeight, startsDay }) => {
    const top = bottom + (startsDay ? LABEL_HEIGHT : 0);
    const height = minHeight ?? Math.round(Math.min(width / ratio, FEED_SIDE));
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
  if (isFeed) return Math.min(width, FEED_SIDE) + FEED_CAPTION_HEIGHT;
  return (idealHeight(width) ** 2 * 1.5) / width;
}
