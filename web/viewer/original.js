// A slide starts as the large thumbnail. Once that would look blurred, the original replaces it.

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import PhotoSwipe from '../vendor/photoswipe.js' */

const SHOWN_BY_BROWSERS = /^image\/(jpeg|png|webp|gif|avif|bmp)$/;
const THUMBNAIL_SIDE = 1200;
/** Without a zoom, the original is fetched only past this enlargement, and after a pause. */
const NOTICED_ENLARGEMENT = 1.5;
const PAUSE_MS = 400;

/** @param {ReadyPhoto} photo */
export const hasSharperOriginal = ({ originalUrl, contentType, width, height }) =>
  Boolean(originalUrl) &&
  SHOWN_BY_BROWSERS.test(contentType ?? '') &&
  Math.max(width, height) > THUMBNAIL_SIDE;

/** @param {PhotoSwipe} swipe */
export function sharpenSlides(swipe) {
  const tried = new WeakSet();
  let timer = 0;

  /** @type {(image: HTMLImageElement, src: string) => void} */
  function sharpen(image, src) {
    tried.add(image);
    // If it cannot be fetched or decoded, the thumbnail stays.
    Object.assign(new Image(), { src })
      .decode()
      .then(() => Object.assign(image, { src }))
      .catch(() => {});
  }

  function review() {
    const slide = swipe.currSlide;
    const image = slide?.content.element;
    clearTimeout(timer);
    if (!slide || !(image instanceof HTMLImageElement) || tried.has(image)) return;
    const { photo } = slide.data;
    if (!hasSharperOriginal(photo)) return;

    const side = Math.max(photo.width, photo.height) * slide.currZoomLevel * devicePixelRatio;
    if (slide.currZoomLevel > slide.zoomLevels.initial) sharpen(image, photo.originalUrl);
    else if (side > THUMBNAIL_SIDE * NOTICED_ENLARGEMENT) {
      timer = setTimeout(() => sharpen(image, photo.originalUrl), PAUSE_MS);
    }
  }

  for (const event of /** @type {const} */ (['change', 'zoomPanUpdate', 'resize']))
    swipe.on(event, review);
  swipe.on('destroy', () => clearTimeout(timer));
}
