// Where each photo of a collection lies. A loaded page is laid out exactly; any other is a guess.

import { isReady, needsAttention } from '../api/photos.js';
import { periodOf } from '../lib/photo-date.js';
import { PAGE_SIZE, pageOf } from '../state/collection.js';
import { heightPerPhoto, justify, LABEL_HEIGHT, stack } from './justify.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Collection, Page } from '../state/collection.js' */
/** @import { Box } from './justify.js' */

/**
 * @typedef {{ photo: Photo, position: number, box: Box, startsDay: boolean, labelWidth: number }} Cell
 * @typedef {{ top: number, height: number, start: number, count: number, cells?: Cell[] }} Band
 *   A page's part of the height.
 * @typedef {{ width: number, isFeed: boolean, height: number, cells: Cell[] }} Arrangement
 *   A page's cells, measured from its own top.
 */

// Past these a picture is cropped, or a panorama would flatten its row and a strip would vanish.
const NARROWEST = 0.55;
const WIDEST = 3;
/** Room for a title, a name, a few lines and a row of buttons, on the narrowest phone too. */
const PROBLEM_SHAPE = { ratio: 1.7, minHeight: 196 };
/** Room for an icon, a type, a name and a date. */
const FILE_SHAPE = { ratio: 1, minHeight: 112 };
/** Browsers cut an element off at some millions of pixels, fewer on a dense screen. */
const TALLEST_GUESS = 5_000_000;

/** @param {Photo} photo */
function shapeOf(photo) {
  if (needsAttention(photo)) return PROBLEM_SHAPE;
  if (!isReady(photo)) return FILE_SHAPE;
  return { ratio: Math.min(Math.max(photo.width / photo.height, NARROWEST), WIDEST) };
}

/** @type {(a: Photo | undefined, b: Photo | undefined) => boolean} */
export const shareDay = (a, b) => Boolean(a && b && periodOf(a) === periodOf(b));

/** @type {(page: Page, start: number, width: number, isFeed: boolean) => Arrangement} */
function arrange({ photos, before, after }, start, width, isFeed) {
  const shapes = photos.map((photo, index) => ({
    ...shapeOf(photo),
    startsDay: !shareDay(photo, photos[index - 1] ?? before),
  }));
  const goesOn = shareDay(photos.at(-1), after);
  const { boxes, height } = isFeed ? stack(shapes, width) : justify(shapes, width, goesOn);
  const firsts = boxes.filter((_, index) => shapes[index].startsDay);
  /** @param {Box} box A day's label may reach as far as the next day in its row. */
  const labelWidth = (box) =>
    (firsts.find((it) => it.top === box.top && it.left > box.left)?.left ?? width) - box.left;
  const cells = boxes.map((box, index) => ({
    photo: photos[index],
    position: start + index,
    box,
    startsDay: shapes[index].startsDay,
    labelWidth: shapes[index].startsDay ? labelWidth(box) : 0,
  }));
  return { width, isFeed, height, cells };
}

/** @type {WeakMap<Page, Arrangement>} So that a page that arrives does not lay out all the others. */
const arrangements = new WeakMap();

/** @type {(page: Page, band: Band, width: number, isFeed: boolean) => Band} */
function place(page, { top, start, count }, width, isFeed) {
  const known = arrangements.get(page);
  const isCurrent = known?.width === width && known.isFeed === isFeed;
  const arrangement = isCurrent ? known : arrange(page, start, width, isFeed);
  arrangements.set(page, arrangement);
  const cells = arrangement.cells.map((cell) => ({
    ...cell,
    box: { ...cell.box, top: top + cell.box.top },
  }));
  return { top, height: arrangement.height, start, count, cells };
}

export class Layout {
  height = 0;
  /** @type {Band[]} */
  #bands = [];
  /** @type {Cell[]} */
  #cells;

  /**
   * @param {Collection} collection
   * @param {number} width
   * @param {boolean} isFeed
   */
  constructor({ total, pages }, width, isFeed) {
    const guess = Math.min(heightPerPhoto(width, isFeed), TALLEST_GUESS / total);
    for (let start = 0; width > 0 && start < total; start += PAGE_SIZE) {
      const count = Math.min(PAGE_SIZE, total - start);
      const guessed = { top: this.height, height: Math.ceil(count * guess), start, count };
      const page = pages.get(pageOf(start));
      const band = page ? place(page, guessed, width, isFeed) : guessed;
      this.#bands.push(band);
      this.height += band.height;
    }
    // While photos come and go, two pages may hold the same one for a moment.
    const cells = this.#bands.flatMap((band) => band.cells ?? []);
    this.#cells = [...new Map(cells.map((cell) => [cell.photo.id, cell])).values()];
  }

  /** @type {(top: number, bottom: number) => Cell[]} */
  cellsBetween(top, bottom) {
    return this.#cells.filter(({ box }) => box.top + box.height > top && box.top < bottom);
  }

  /** @type {(top: number, bottom: number) => Band[]} */
  guessesBetween(top, bottom) {
    return this.#bands.filter((it) => !it.cells && it.top + it.height > top && it.top < bottom);
  }

  /** @param {string} id */
  cellOf(id) {
    return this.#cells.find(({ photo }) => photo.id === id);
  }

  /** @type {(position: number) => number} The top of its row, with the label if it has one. */
  topOf(position) {
    const band = this.#bands[pageOf(position)];
    if (!band) return this.height;
    const cell = band.cells?.[position - band.start];
    if (cell) return cell.box.top - (cell.startsDay ? LABEL_HEIGHT : 0);
    return band.top + (band.height * (position - band.start)) / band.count;
  }

  /** @type {(y: number) => number} The first photo that reaches below `y`. */
  positionAt(y) {
    const band = this.#bands.find(({ top, height }) => y < top + height) ?? this.#bands.at(-1);
    if (!band) return 0;
    const cell = band.cells?.find(({ box }) => box.top + box.height > y);
    const guess = Math.round((band.count * Math.max(y - band.top, 0)) / (band.height || 1));
    return cell?.position ?? band.start + Math.min(guess, band.count - 1);
  }

  /**
   * The nearest cell in the row above or below.
   * @type {(cell: Cell, direction: number) => Cell | undefined}
   */
  cellAcross({ box: from }, direction) {
    const beyond = this.#cells.filter(({ box }) => (box.top - from.top) * direction > 0);
    const top = beyond.at(direction > 0 ? 0 : -1)?.box.top;
    const row = beyond.filter(({ box }) => box.top === top);
    return row.find(({ box }) => box.left + box.width >= from.left + from.width / 2) ?? row.at(-1);
  }
}
