// A list of photos of any length, of which only the part in use is held.
//
// The counts of the months give every photo a position, and any page of positions is one request
// away. After a change, the counts and the pages in use are fetched again and swapped in together.

import { call, messageOf, Problem } from '../api/client.js';
import { IDS_PER_BATCH, SHOWN_STATUSES } from '../api/photos.js';
import { dayOf } from '../lib/format.js';
import { changes, edits, photosChanged } from './changes.js';
import { Observable } from './observable.js';
import { isGone } from './resource.js';

/** @import { Month, Photo } from '../api/types.js' */

/**
 * @typedef {Month & { start: number }} Span A month, and the position of its first photo.
 * @typedef {{ photos: Photo[], before?: Photo, after?: Photo }} Page With its two neighbours.
 */

export const PAGE_SIZE = 200;
const PAGES_KEPT_AROUND = 4;
const BETWEEN_REFRESHES_MS = 400;
const AFTER_FAILURE_MS = 3000;

/** @param {number} position */
export const pageOf = (position) => Math.floor(position / PAGE_SIZE);

/** @param {Span[]} spans */
const totalOf = (spans) => spans.reduce((sum, { count }) => sum + count, 0);

/** @type {(spans: Span[], position: number) => Span} */
const spanAt = (spans, position) =>
  spans.find(({ start, count }) => position < start + count) ?? spans[spans.length - 1];

/**
 * The months of a list that holds only these photos.
 * @param {Photo[]} photos
 */
function spansOf(photos) {
  /** @type {Span[]} */
  const spans = [];
  for (const [start, { sortAt }] of photos.entries()) {
    const month = sortAt.slice(0, 'YYYY-MM'.length);
    if (spans.at(-1)?.month !== month) spans.push({ month, start, count: 0 });
    spans[spans.length - 1].count += 1;
  }
  return spans;
}

/**
 * Whether the server has refused the request, so that a retry would get the same answer.
 * @param {unknown} problem
 */
const isRefusal = (problem) =>
  problem instanceof Problem && problem.isOurs && problem.status < 500 && problem.status !== 429;

export class Collection extends Observable {
  /** @type {Span[] | null} Null until they are known. */
  months = null;
  total = 0;
  /** False while `months` and `total` cover only the first page. */
  isCounted = false;
  /** Set before the start, it shows the first page without waiting for the months. */
  isEager = false;
  /** @type {Map<number, Page>} Replaced, never changed. */
  pages = new Map();
  /** Why the latest request failed. */
  error = '';

  #filters;
  #isOldestFirst;
  #wanted = { first: 0, last: 0 };
  #isStale = true;
  #isBusy = false;
  #isStopped = false;
  #backoffTimer = 0;

  /**
   * @param {string} prefix Of every route: "" or a link's "/s/TOKEN".
   * @param {Record<string, string>} filters Those of an album must name its `order`.
   */
  constructor(prefix, filters) {
    super();
    this.prefix = prefix;
    this.#filters = prefix ? filters : { status: SHOWN_STATUSES.join(), ...filters };
    this.#isOldestFirst = filters.order === 'asc';
  }

  /** @type {(one: string, other: string) => boolean} For two days, or two months. */
  #comesBefore(one, other) {
    return this.#isOldestFirst ? one < other : one > other;
  }

  /** @returns {() => void} Stops it. */
  start() {
    const subscriptions = [
      changes.subscribe(() => this.refresh()),
      edits.subscribe(() => this.refreshNow()),
    ];
    this.#work();
    return () => {
      this.#isStopped = true;
      for (const end of subscriptions) end();
    };
  }

  refresh() {
    this.#isStale = true;
    this.#work();
  }

  refreshNow() {
    clearTimeout(this.#backoffTimer);
    this.#backoffTimer = 0;
    this.refresh();
  }

  /** @type {(first: number, last: number) => void} Keeps these positions loaded. */
  want(first, last) {
    this.#wanted = { first: Math.max(first, 0), last };
    this.#work();
  }

  /** @type {(position: number) => Photo | undefined} */
  at(position) {
    return this.pages.get(pageOf(position))?.photos[position % PAGE_SIZE];
  }

  /** @param {number} position */
  monthAt(position) {
    return spanAt(this.months ?? [], position);
  }

  /** @type {(id: string) => number} -1 unless it is loaded. */
  positionOf(id) {
    for (const [number, { photos }] of this.pages) {
      const index = photos.findIndex((photo) => photo.id === id);
      if (index >= 0) return number * PAGE_SIZE + index;
    }
    return -1;
  }

  /**
   * Finds a photo that is not loaded, by a binary search of its month. -1 if it is not in the list.
   * @param {Photo} photo
   */
  async locate({ id, sortAt }) {
    const spans = this.months ?? [];
    const span = spans.find(({ month }) => sortAt.startsWith(month));
    if (!span) return -1;
    let low = span.start;
    if (span.count > IDS_PER_BATCH) {
      for (let high = low + span.count; high - low > PAGE_SIZE; ) {
        const middle = (low + high) >> 1;
        const [probe] = await this.#fetch(spans, middle, 1);
        if (probe && this.#comesBefore(dayOf(probe.sortAt), dayOf(sortAt))) low = middle;
        else high = middle;
      }
    }
    for (const end = span.start + span.count; low < end; low += IDS_PER_BATCH) {
      const photos = await this.#fetch(spans, low, Math.min(end - low, IDS_PER_BATCH));
      const index = photos.findIndex((photo) => photo.id === id);
      if (index >= 0) return low + index;
    }
    return -1;
  }

  /** @type {(first: number, last: number) => Promise<Photo[]>} Loaded or not. */
  async between(first, last) {
    const loaded = Array.from({ length: last - first + 1 }, (_, n) => this.at(first + n));
    if (loaded.every((photo) => photo !== undefined)) return loaded;
    const photos = [];
    for (let from = first; from <= last; from += IDS_PER_BATCH) {
      const count = Math.min(last + 1 - from, IDS_PER_BATCH);
      photos.push(...(await this.#fetch(this.months ?? [], from, count)));
    }
    return photos;
  }

  /**
   * Those of the photos that are still in the list, as they are now. The ones that are not loaded
   * are looked for among the days that they span in each month.
   * @param {Photo[]} photos
   * @returns {Promise<Map<string, Photo>>} By id. It may have other photos of the list too.
   */
  async findAgain(photos) {
    const loaded = [...this.pages.values()].flatMap((page) => page.photos);
    const found = new Map(loaded.map((photo) => [photo.id, photo]));
    if (loaded.length >= this.total) return found;

    /** @type {Map<string, [string, string]>} */
    const spans = new Map();
    const days = photos.filter(({ id }) => !found.has(id)).map(({ sortAt }) => dayOf(sortAt));
    for (const day of days.sort()) {
      const month = day.slice(0, 'YYYY-MM'.length);
      spans.set(month, [spans.get(month)?.[0] ?? day, day]);
    }
    for (const [first, last] of spans.values()) {
      for (const photo of await this.ofDays(first, last)) found.set(photo.id, photo);
    }
    return found;
  }

  /** @type {(first: string, last: string) => Promise<Photo[]>} */
  async ofDays(first, last) {
    const photos = [];
    const query = { from: first, to: last, limit: IDS_PER_BATCH };
    for (let cursor = ''; ; ) {
      const { data, next } = await this.#get('photos', cursor ? { ...query, cursor } : query);
      photos.push(...data);
      if (!next) return photos;
      cursor = next;
    }
  }

  /** @type {(route: string, query?: object) => ReturnType<typeof call>} */
  #get(route, query) {
    return call(
      'GET',
      `${this.prefix}/${route}?${new URLSearchParams({ ...this.#filters, ...query })}`,
    );
  }

  /** @type {(spans: Span[], position: number, limit: number) => Promise<Photo[]>} */
  async #fetch(spans, position, limit) {
    const span = spanAt(spans, position);
    // The first month keeps the filter's own end, which may lie inside it.
    const end = span.start > 0 && { [this.#isOldestFirst ? 'from' : 'to']: span.month };
    return (await this.#get('photos', { ...end, skip: position - span.start, limit })).data;
  }

  /** @type {(spans: Span[], number: number) => Promise<[number, Page]>} */
  async #fetchPage(spans, number) {
    const lead = Math.min(number, 1);
    const photos = await this.#fetch(spans, number * PAGE_SIZE - lead, lead + PAGE_SIZE + 1);
    const before = lead ? photos.shift() : undefined;
    return [number, { before, photos: photos.slice(0, PAGE_SIZE), after: photos[PAGE_SIZE] }];
  }

  async #fetchMonths() {
    let start = 0;
    return /** @type {Month[]} */ ((await this.#get('months')).data).map((month) => {
      start += month.count;
      return { ...month, start: start - month.count };
    });
  }

  /** @type {(total: number, shift?: number) => number[]} */
  #wantedPages(total, shift = 0) {
    const [from, to] = [this.#wanted.first, this.#wanted.last].map((position) =>
      pageOf(Math.max(Math.min(position + shift, total - 1), 0)),
    );
    return total > 0 ? Array.from({ length: to - from + 1 }, (_, n) => from + n) : [];
  }

  /** @type {(spans: Span[]) => number} How many positions the part in use has moved by. */
  #shiftIn(spans) {
    if (this.#wanted.first === 0 || this.total === 0) return 0;
    const { month, start } = this.monthAt((this.#wanted.first + this.#wanted.last) / 2);
    return (spans.find((span) => !this.#comesBefore(span.month, month))?.start ?? start) - start;
  }

  async #loadEagerly() {
    const counting = this.#fetchMonths();
    counting.catch(() => {}); // it is awaited below, unless the page fails first
    const first = await this.#fetchPage([{ month: '', start: 0, count: PAGE_SIZE }], 0);
    const [, { photos }] = first;
    this.pages = new Map([first]);
    this.months = spansOf(photos);
    this.total = photos.length;
    this.changed();

    this.months = await counting;
    this.total = totalOf(this.months);
    this.pages = new Map([first]); // a new layout follows from new pages
    this.isCounted = true;
    this.#backOff(BETWEEN_REFRESHES_MS);
  }

  async #reload() {
    this.#isStale = false;
    if (this.isEager && !this.months) return this.#loadEagerly();
    const spans = await this.#fetchMonths();
    const total = totalOf(spans);
    const numbers = this.#wantedPages(total, this.#shiftIn(spans));
    const pages = numbers.map((number) => this.#fetchPage(spans, number));
    this.pages = new Map(await Promise.all(pages));
    this.months = spans;
    this.total = total;
    this.isCounted = true;
    this.#backOff(BETWEEN_REFRESHES_MS);
  }

  /** @param {number} number */
  async #add(number) {
    const page = await this.#fetchPage(this.months ?? [], number);
    await new Promise((resolve) => setTimeout(resolve)); // parsing and drawing get a task each
    const isNear = (/** @type {number} */ other) =>
      this.#wantedPages(this.total).some((wanted) => Math.abs(wanted - other) <= PAGES_KEPT_AROUND);
    this.pages = new Map([...[...this.pages].filter(([other]) => isNear(other)), page]);
  }

  /** @param {number} milliseconds */
  #backOff(milliseconds) {
    clearTimeout(this.#backoffTimer);
    this.#backoffTimer = setTimeout(() => {
      this.#backoffTimer = 0;
      this.#work();
    }, milliseconds);
  }

  #nextStep() {
    if (this.#isStale && !this.#backoffTimer) return this.#reload();
    const missing = this.#wantedPages(this.total).find((number) => !this.pages.has(number));
    return missing === undefined || this.error ? null : this.#add(missing);
  }

  /** Makes one request at a time, so that a fast drag skips the pages that it has passed. */
  async #work() {
    const step = !this.#isBusy && !this.#isStopped && this.#nextStep();
    if (!step) return;
    this.#isBusy = true;
    try {
      await step;
      this.error = '';
    } catch (problem) {
      // The album or link may have gone, which the page around this list must find out.
      if (isGone(problem) && !this.error) photosChanged();
      this.error = messageOf(problem);
      this.#isStale ||= !isRefusal(problem);
      this.#backOff(AFTER_FAILURE_MS);
    }
    this.#isBusy = false;
    this.changed();
    this.#work();
  }
}
