// Videos and animations in the viewer. Both play from the original; nothing is transcoded.

/** @import PhotoSwipe from '../vendor/photoswipe.js' */
/** @import { ReadyPhoto } from '../api/types.js' */

const ANIMATED_IN_BROWSERS = ['image/gif', 'image/png', 'image/webp', 'image/avif'];

/** @param {ReadyPhoto} photo */
export function sourceOf({ kind, contentType, originalUrl, thumbs }) {
  const plays = kind === 'animation' && ANIMATED_IN_BROWSERS.includes(contentType ?? '');
  return (plays && originalUrl) || thumbs.l;
}

/** @param {ReadyPhoto} photo */
function playerOf({ originalUrl, thumbs, filename }) {
  const player = document.createElement('div');
  const video = player.appendChild(document.createElement('video'));
  player.className = 'viewer-video';
  Object.assign(video, { controls: true, playsInline: true, preload: 'none', poster: thumbs.l });
  video.setAttribute('aria-label', filename);
  video.src = originalUrl ?? '';
  // Otherwise a drag along the video's seek bar would swipe to the next slide.
  video.addEventListener('pointerdown', (event) => {
    if (video.clientHeight - event.offsetY < 64) event.stopPropagation();
  });
  video.addEventListener('error', () => {
    const note = player.appendChild(document.createElement('p'));
    note.textContent = 'This browser cannot play this video. Download it to watch it.';
  });
  return player;
}

/** @param {PhotoSwipe} swipe */
export function playVideos(swipe) {
  swipe.on('contentLoad', (event) => {
    const { content } = event;
    if (content.type !== 'video') return;
    event.preventDefault();
    content.element = playerOf(content.data.photo);
  });
  swipe.on('contentActivate', ({ content }) => {
    // A browser may refuse to start it; the controls are there.
    content.element
      ?.querySelector('video')
      ?.play()
      .catch(() => {});
  });
  swipe.on('contentDeactivate', ({ content }) => content.element?.querySelector('video')?.pause());
  swipe.on('close', () => swipe.currSlide?.content.element?.querySelector('video')?.pause());
}
