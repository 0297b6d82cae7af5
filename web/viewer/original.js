// A slide starts as the large thumbnail. Once that would look blurred, a sharper picture replaces it:
// the original if browsers can show it as it is, and else the preview that the server makes.

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import PhotoSwipe from '../vendor/photoswipe.js' */

const SHOWN_BY_BROWSERS = /^image\/(jpeg|png|webp|gif|avif|bmp)$/;
const THUMBNAIL_SIDE = 1200;
/** Without a zoom, the sharper picture is fetched only past this enlargement, and after a pause. */
const NOTICED_ENLARGEMENT = 1.5;
const PAUSE_MS = 400;

/** @param {ReadyPhoto} photo */
function sharperUrl({ originalUrl, previewUrl, thumbs, contentType, width, height, rotation }) {
  if (Math.max(width, height) <= THUMBNAIL_SIDE) return null;
  if (originalUrl && !rotation && SHOWN_BY_BROWSERS.test(contentType ?? '')) return originalUrl;
  return previewUrl === thumbs?.l ? null : previewUrl;
}

/** @param {ReadyPhoto} photo */
export const hasSharperOriginal = (photo) => Boolean(sharperUrl(photo));

/** @param {PhotoSwipe} swipe */
export function sharpenSlides(swipe) {
  const tried = new WeakSet();
  let timer = 0;
  /** Stops the fetch under way, so that the server does not make previews that nobody waits for. */
  let abandon = () => {};

  /** @type {(image: HTMLImageElement, src: string) => Promise<void>} */
  async function sharpen(image, src) {
    const loader = Object.assign(new Image(), { src });
    tried.add(image);
    abandon = () => {
      if (loader.complete) return;
      loader.removeAttribute('src');
      tried.delete(image);
    };
    try {
      await loader.decode();
      image.src = src;
    } catch {
      // If it cannot be fetched or decoded, the thumbnail stays.
    }
  }

  function review() {
    const slide = swipe.currSlide;
    const image = slide?.content.element;
    clearTimeout(timer);
    if (!slide || !(image instanceof HTMLImageElement) || tried.has(image)) return;
    abandon();
    const { photo } = slide.data;
    const url = sharperUrl(photo);
    if (!url) return;

    const side = Math.max(photo.width, photo.height) * slide.currZoomLevel * devicePixelRatio;
    if (slide.currZoomLevel > slide.zoomLevels.initial) sharpen(image, url);
    else if (side > THUMBNAIL_SIDE * NOTICED_ENLARGEMENT) {
      timer = setTimeout(() => sharpen(image, url), PAUSE_MS);
    }
  }

  for (const event of /** @type {const} */ (['change', 'zoomPanUpdate', 'resize']))
    swipe.on(event, review);
  swipe.on('destroy', () => {
    clearTimeout(timer);
    abandon();
  });
}
