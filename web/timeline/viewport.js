// The part of a layout that the window shows. The window scrolls, so phones hide their bars as
// usual. When a layout replaces another, the photo at the top of the window stays where it is.

import { Observable } from '../state/observable.js';

/** @import { Layout } from './layout.js' */

/**
 * @typedef {object} Anchor
 * @property {number} position
 * @property {string} [id] Preferred, since positions shift as photos come and go.
 * @property {number} offset How far below the top of the view it lies.
 */

export class Viewport extends Observable {
  /** @type {HTMLElement | null} What the layout fills. */
  element = null;
  /** @type {Layout | null} The one that is in the document. */
  #layout = null;
  /** @type {Anchor | null} The goal of a jump. It holds until the person scrolls. */
  #pinned = null;
  #pinnedScrollY = 0;
  /** @type {Anchor | null} Where the view was last seen to be. */
  place = null;

  /** @returns {() => void} Stops it. */
  start() {
    const listening = new AbortController();
    const onMove = () => {
      this.place = this.#anchor();
      this.changed();
    };
    for (const type of ['scroll', 'resize']) {
      addEventListener(type, onMove, { signal: listening.signal, passive: true });
    }
    return () => listening.abort();
  }

  /** The height of the top bar, which covers that much of the window. */
  get #covered() {
    return document.querySelector('.top-bar')?.getBoundingClientRect().height ?? 0;
  }

  /** In the layout's pixels. It is negative while the page's heading shows. */
  get top() {
    return this.#covered - (this.element?.getBoundingClientRect().top ?? this.#covered);
  }

  get height() {
    return innerHeight - this.#covered;
  }

  /** @returns {Anchor | null} */
  #anchor() {
    if (this.#layout && Math.abs(scrollY - this.#pinnedScrollY) > 1) this.#pinned = null;
    if (this.#pinned) return this.#pinned;
    const { top } = this;
    if (!this.#layout || top <= 0) return null; // at the top, what is new should come into view
    const [cell] = this.#layout.cellsBetween(top, top + this.height);
    if (cell) return { id: cell.photo.id, position: cell.position, offset: cell.box.top - top };
    const position = this.#layout.positionAt(top);
    return { position, offset: this.#layout.topOf(position) - top };
  }

  /**
   * Where the top of the view must be in `layout` to show the same as now.
   * @param {Layout} layout
   */
  topIn(layout) {
    const anchor = layout === this.#layout ? null : this.#anchor();
    return anchor ? topFor(anchor, layout) : this.top;
  }

  /** @type {(layout: Layout, top: number) => void} Call it once `layout` is in the document. */
  adopt(layout, top) {
    this.#layout = layout;
    this.#scrollTo(top);
  }

  /** @param {Anchor} anchor */
  jumpTo(anchor) {
    this.#pinned = anchor;
    this.#pinnedScrollY = scrollY;
    if (this.#layout) this.#scrollTo(topFor(anchor, this.#layout));
    this.changed();
  }

  /** The position at the top, or the one that a jump asked for, which may be further along its row. */
  get position() {
    const top = this.#layout?.positionAt(Math.max(this.top, 0)) ?? 0;
    return this.#anchor() === this.#pinned && this.#pinned ? this.#pinned.position : top;
  }

  /** @param {number} top */
  #scrollTo(top) {
    const distance = top - this.top;
    if (Math.abs(distance) >= 1) scrollBy(0, distance);
    this.#pinnedScrollY = scrollY;
    this.place = this.#anchor();
  }
}

/** @type {(anchor: Anchor, layout: Layout) => number} */
function topFor({ id, position, offset }, layout) {
  return (layout.cellOf(id ?? '')?.box.top ?? layout.topOf(position)) - offset;
}
