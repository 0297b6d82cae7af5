// Wraps PhotoSwipe, which draws the slides and handles gestures. The controls are in viewer.js.

import { photosChanged } from '../state/changes.js';
import { tileId } from '../timeline/photo-tile.js';
import { blurOf } from '../ui/thumbnail.js';
import PhotoSwipe from '../vendor/photoswipe.js';
import { playLivePhotos } from './live.js';
import { playVideos, slideSizeOf, sourceOf } from './motion.js';
import { hasSharperOriginal, sharpenSlides } from './original.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import { PhotoSwipeOptions, SlideData } from '../vendor/photoswipe.js' */
/** @typedef {{ onMove: (id: string) => void, onTap: () => void, onClosed: () => void }} Listener */

/** @type {(fit: number, slide: SlideData | undefined) => number} */
const closestZoom = (fit, slide) =>
  slide && hasSharperOriginal(slide.photo) ? Math.max(fit * 4, 1) : fit * 2;

/** @type {PhotoSwipeOptions} */
const OPTIONS = {
  bgOpacity: 1,
  loop: false,
  showAnimationDuration: 220,
  hideAnimationDuration: 220,
  secondaryZoomLevel: ({ fit, itemData }) =>
    Math.min(fit * 3, closestZoom(fit, itemData), Math.max(fit * 2, 1)),
  maxZoomLevel: ({ fit, itemData }) => closestZoom(fit, itemData),
  errorMsg: 'This photo could not be loaded. Check your connection.',
  close: false,
  zoom: false,
  counter: false,
  arrowPrev: false,
  arrowNext: false,
  arrowKeys: false,
  escKey: false,
  trapFocus: false,
  returnFocus: false,
};

/** @param {ReadyPhoto} photo */
const tileOf = (photo) => document.getElementById(tileId(photo.id));

/** @type {(photo: ReadyPhoto) => SlideData} */
const slideOf = (photo) => ({
  type: photo.kind === 'video' ? 'video' : 'image',
  src: sourceOf(photo),
  ...slideSizeOf(photo),
  alt: photo.caption || photo.filename,
  thumbCropped: true,
  photo,
});

/**
 * Opens out of a photo's tile and closes into it.
 * @param {PhotoSwipe} swipe
 */
function tieToTiles(swipe) {
  swipe.addFilter(
    'thumbEl',
    (none, { photo }) => /** @type {HTMLElement} */ (tileOf(photo) ?? none),
  );
  swipe.addFilter('placeholderSrc', (_, { data: { photo } }) => {
    const shown = tileOf(photo)?.parentElement?.querySelector('img');
    return shown?.currentSrc || blurOf(photo.thumbHash) || false;
  });
  // The backdrop for transparency would hide the placeholder if it came any sooner.
  swipe.on('contentLoadImage', ({ content: { element } }) => {
    element?.addEventListener('load', () => element.classList.add('loaded'));
  });
}

/**
 * PhotoSwipe would take keys from anywhere in the document. It keeps only those that pan a zoomed photo.
 * @param {PhotoSwipe} swipe
 */
function leaveKeysAlone(swipe) {
  swipe.on('keydown', (event) => {
    const { key, target } = event.originalEvent;
    const slide = swipe.currSlide;
    const isZoomed = slide && slide.currZoomLevel > slide.zoomLevels.fit;
    const isElsewhere = target instanceof Element && target.closest('.details, .dialog, .menu');
    if (!isZoomed || isElsewhere || !key.startsWith('Arrow')) event.preventDefault();
  });
}

/** PhotoSwipe cannot change its list of slides, so each new list gets a new instance. */
export class Stage {
  /** @type {PhotoSwipe | null} */
  #swipe = null;
  /** @type {ReadyPhoto[]} */
  #photos = [];
  /** @type {(() => void) | null} PhotoSwipe ignores calls while it opens, so the last one waits. */
  #waiting = null;
  #element;
  #listener;
  #observer = new ResizeObserver(() => this.#swipe?.updateSize());

  /**
   * @param {HTMLElement} element
   * @param {Listener} listener
   */
  constructor(element, listener) {
    this.#element = element;
    this.#listener = listener;
    this.#observer.observe(element);
  }

  /** @type {(photos: ReadyPhoto[], index: number) => void} */
  show(photos, index) {
    const swipe = this.#swipe;
    if (swipe?.isDestroying) return;
    if (swipe?.opener.isOpening) this.#waiting = () => this.show(photos, index);
    else if (photos !== this.#photos) this.#open(photos, index);
    else if (swipe?.potentialIndex !== index) swipe?.goTo(index);
  }

  toggleZoom() {
    this.#swipe?.toggleZoom();
  }

  get video() {
    return this.#swipe?.currSlide?.content.element?.querySelector('video');
  }

  /** Shrinks the photo into its tile, then tells the listener. */
  leave() {
    if (this.#swipe?.opener.isOpen) this.#swipe.close();
    else if (!this.#swipe?.isDestroying) this.#listener.onClosed();
  }

  close() {
    this.#observer.disconnect();
    this.#drop();
  }

  #drop() {
    const swipe = this.#swipe;
    this.#swipe = null;
    swipe?.on('openingAnimationEnd', () => swipe.destroy());
    if (!swipe?.isDestroying) swipe?.destroy();
  }

  /** @type {(photos: ReadyPhoto[], index: number) => void} */
  #open(photos, index) {
    const element = this.#element;
    const swipe = new PhotoSwipe({
      ...OPTIONS,
      dataSource: photos.map(slideOf),
      index,
      appendToEl: element,
      getViewportSizeFn: () => ({ x: element.clientWidth, y: element.clientHeight }),
      tapAction: this.#listener.onTap,
      ...(this.#swipe && { showAnimationDuration: 0 }),
    });
    this.#drop();
    this.#swipe = swipe;
    this.#photos = photos;
    this.#waiting = null;

    const isCurrent = () => swipe === this.#swipe;
    tieToTiles(swipe);
    playVideos(swipe);
    playLivePhotos(swipe);
    sharpenSlides(swipe);
    leaveKeysAlone(swipe);
    swipe.on('loadError', photosChanged); // the photo may have gone, unheard of
    swipe.on('firstUpdate', () => swipe.element?.removeAttribute('role'));
    swipe.on('openingAnimationEnd', () => queueMicrotask(() => isCurrent() && this.#waiting?.()));
    swipe.on('change', () => {
      if (isCurrent() && swipe.opener.isOpen) this.#listener.onMove(photos[swipe.currIndex].id);
    });
    swipe.on('destroy', () => isCurrent() && this.#listener.onClosed());
    swipe.init();
  }
}
