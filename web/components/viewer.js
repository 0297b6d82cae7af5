import { html } from '../lib/html.js';
import { useLayoutEffect, useRef } from '../vendor/hooks.js';
import PhotoSwipe from '../vendor/photoswipe.js';
import { render } from '../vendor/preact.js';
import { tileId } from './photo-tile.js';
import { ViewerControls } from './viewer-controls.js';
import { playVideos, sourceOf } from './viewer-motion.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import { PhotoSwipeOptions, SlideData } from '../vendor/photoswipe.js' */

const SLIDES_AHEAD = 5;

/** @type {PhotoSwipeOptions} */
const OPTIONS = {
  bgOpacity: 1,
  loop: false,
  showHideAnimationType: 'zoom',
  showAnimationDuration: 220,
  hideAnimationDuration: 220,
  secondaryZoomLevel: ({ fit }) => Math.min(fit * 2, 1),
  errorMsg: 'This photo could not be loaded. Check your connection.',
  returnFocus: false, // it goes to the photo seen last, not the one opened first
  // ViewerControls takes the place of these.
  close: false,
  zoom: false,
  counter: false,
  arrowPrev: false,
  arrowNext: false,
};

/** @param {ReadyPhoto} photo */
const tileOf = (photo) => document.getElementById(tileId(photo.id));

/** @type {(photo: ReadyPhoto) => SlideData} */
const slideOf = (photo) => ({
  type: photo.kind === 'video' ? 'video' : 'image',
  src: sourceOf(photo),
  width: photo.width,
  height: photo.height,
  alt: photo.filename,
  thumbCropped: true,
  photo,
});

/**
 * Opens out of a photo's tile and closes into it, wherever in the grid the person has got to.
 * @param {PhotoSwipe} swipe
 */
function tieToTiles(swipe) {
  const currentTile = () => tileOf(swipe.getItemData(swipe.currIndex).photo);
  swipe.addFilter(
    'thumbEl',
    (none, { photo }) => /** @type {HTMLElement} */ (tileOf(photo) ?? none),
  );
  swipe.addFilter('placeholderSrc', (none, { data }) => {
    const shown = tileOf(data.photo)?.parentElement?.querySelector('img');
    return shown?.currentSrc || none;
  });
  swipe.on('close', () => currentTile()?.scrollIntoView({ block: 'nearest' }));
  swipe.on('destroy', () => currentTile()?.focus({ preventScroll: true }));
}

/** @param {PhotoSwipe} swipe */
function addControls(swipe) {
  const controls = document.createElement('div');
  controls.className = 'viewer-controls pswp__hide-on-close';
  // Moving on while PhotoSwipe is still opening would leave a slide hidden for good.
  controls.inert = true;
  swipe.on('openingAnimationEnd', () => controls.removeAttribute('inert'));
  swipe.on('firstUpdate', () => {
    swipe.element?.setAttribute('aria-label', 'Photo viewer');
    swipe.element?.setAttribute('aria-modal', 'true');
    swipe.element?.append(controls);
  });
  swipe.on('change', () => {
    const { photo } = swipe.getItemData(swipe.currIndex);
    render(html`<${ViewerControls} swipe=${swipe} photo=${photo} />`, controls);
  });
  // The backdrop for transparency would hide the placeholder if it came any sooner.
  swipe.on('contentLoadImage', ({ content: { element } }) => {
    element?.addEventListener('load', () => element.classList.add('loaded'));
  });
}

/**
 * The full-screen viewer. It only ever gains slides at its end, so none moves under the person.
 * @param {object} props
 * @param {ReadyPhoto[]} props.photos
 * @param {string} props.firstId
 * @param {() => void} props.onNearEnd
 * @param {() => void} props.onClose
 */
export function Viewer({ photos, firstId, onNearEnd, onClose }) {
  const slides = useRef(/** @type {SlideData[]} */ ([])).current;
  const open = useRef(/** @type {PhotoSwipe | null} */ (null));

  useLayoutEffect(() => {
    const count = slides.length;
    const lastId = slides.at(-1)?.photo.id;
    slides.push(...photos.slice(photos.findIndex(({ id }) => id === lastId) + 1).map(slideOf));
    if (slides.length > count) open.current?.refreshSlideContent(count);
  }, [photos]);

  useLayoutEffect(() => {
    const index = slides.findIndex(({ photo }) => photo.id === firstId);
    const swipe = new PhotoSwipe({ ...OPTIONS, dataSource: slides, index });
    tieToTiles(swipe);
    playVideos(swipe);
    addControls(swipe);
    swipe.on('change', () => swipe.currIndex + SLIDES_AHEAD >= slides.length && onNearEnd());
    swipe.on('destroy', onClose);
    swipe.init();
    open.current = swipe;
    return () => {
      // PhotoSwipe ignores a close while it is still opening.
      swipe.on('openingAnimationEnd', () => swipe.close());
      swipe.close();
    };
  }, []);

  return null;
}
