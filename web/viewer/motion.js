// Videos and animations in the viewer. live.js has the Live Photos.

import { messageOf } from '../api/client.js';
import { awaitClip } from '../api/playback.js';

/** @import PhotoSwipe from '../vendor/photoswipe.js' */
/** @import { Photo, ReadyPhoto } from '../api/types.js' */

const ANIMATED_IN_BROWSERS = ['image/gif', 'image/png', 'image/webp', 'image/avif'];
const PLAYED_BY_SOME_BROWSERS = ['video/mp4', 'video/quicktime'];
const SLIDE_SIDE = 1920;
const SEEK_BAR_HEIGHT = 64;

const PREPARING = 'This video is being prepared. It will start when it is ready.';

/** @param {ReadyPhoto} photo */
export function sourceOf({ kind, contentType, originalUrl, thumbs }) {
  const plays = kind === 'animation' && ANIMATED_IN_BROWSERS.includes(contentType ?? '');
  return (plays && originalUrl) || thumbs.l;
}

/**
 * A slide is never enlarged, so a small video's is made large enough to fill the window, and to hold
 * the controls.
 * @param {ReadyPhoto} photo
 */
export function slideSizeOf({ kind, width, height }) {
  const scale = kind === 'video' ? Math.max(SLIDE_SIDE / Math.max(width, height), 1) : 1;
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

/** @param {Photo} photo */
function whyItCannotPlay({ playbackStatus, downloadable }) {
  const reason =
    playbackStatus === 'failed'
      ? 'This video cannot be played, because it could not be converted for browsers.'
      : playbackStatus === 'off'
        ? 'This video cannot be played here, because the server does not convert videos.'
        : 'This browser cannot play this video.';
  return downloadable ? `${reason} Download it to watch it.` : reason;
}

/** One video's slide. It loads nothing until it is the current one. */
class Player {
  element = Object.assign(document.createElement('div'), { className: 'viewer-video' });
  #video = this.element.appendChild(document.createElement('video'));
  #note = this.element.appendChild(document.createElement('p'));
  #visit = new AbortController();
  #isLoaded = false;
  #photo;

  /** @param {ReadyPhoto} photo */
  constructor(photo) {
    const video = this.#video;
    this.#photo = photo;
    Object.assign(video, { playsInline: true, poster: photo.thumbs.l });
    video.setAttribute('aria-label', photo.filename);
    this.#note.setAttribute('role', 'status');
    // Otherwise a drag along the video's seek bar would swipe to the next slide.
    video.addEventListener('pointerdown', (event) => {
      if (video.clientHeight - event.offsetY < SEEK_BAR_HEIGHT) event.stopPropagation();
    });
    video.addEventListener('error', () => {
      if (!this.#isLoaded) return;
      this.#isLoaded = false;
      this.#say('This video has stopped, because the rest of it could not be loaded or played.');
    });
  }

  async start() {
    this.#visit.abort();
    this.#visit = new AbortController();
    const { signal } = this.#visit;
    try {
      if (!this.#isLoaded) await this.#find(signal);
    } catch (error) {
      this.#say(`This video cannot be played. ${messageOf(error)}`);
    }
    // A browser may refuse to start it; the controls are there.
    if (this.#isLoaded && !signal.aborted) this.#video.play().catch(() => {});
  }

  stop() {
    this.#visit.abort();
    this.#video.pause();
  }

  /** @param {string} text */
  #say(text) {
    this.#note.textContent = text;
  }

  /**
   * Until there is a playback copy the original is tried, since many devices play their own videos.
   * @param {AbortSignal} signal
   */
  async #find(signal) {
    const { playbackUrl, playbackStatus, originalUrl, downloadable, contentType } = this.#photo;
    if (playbackUrl && (await this.#load(playbackUrl, signal))) return;

    const prepared = awaitClip(this.#photo, signal);
    prepared.catch(() => {}); // it is not awaited if the original plays
    const mayPlay = downloadable && PLAYED_BY_SOME_BROWSERS.includes(contentType ?? '');
    if (mayPlay && originalUrl && (await this.#load(originalUrl, signal))) return;

    if (playbackStatus !== 'failed' && playbackStatus !== 'off') this.#say(PREPARING);
    const photo = await prepared;
    if (!photo || (photo.playbackUrl && (await this.#load(photo.playbackUrl, signal)))) return;
    if (!signal.aborted) this.#say(whyItCannotPlay(photo));
  }

  /**
   * A browser that knows only the codec of the sound reports no error, and plays it to a frozen
   * picture. It shows by the width, which stays 0.
   * @type {(url: string, signal: AbortSignal) => Promise<boolean>}
   */
  async #load(url, signal) {
    const video = this.#video;
    if (signal.aborted) return false;
    await new Promise((resolve) => {
      signal.addEventListener('abort', resolve);
      Object.assign(video, { onloadedmetadata: resolve, onerror: resolve, src: url });
    });
    if (signal.aborted) return false;
    this.#isLoaded = !video.error && video.videoWidth > 0;
    video.controls = this.#isLoaded;
    if (this.#isLoaded) this.#say('');
    return this.#isLoaded;
  }
}

/** @param {PhotoSwipe} swipe */
export function playVideos(swipe) {
  /** @type {WeakMap<object, Player>} */
  const players = new WeakMap();
  const stopCurrent = () => players.get(swipe.currSlide?.content ?? {})?.stop();
  swipe.on('contentLoad', (event) => {
    const { content } = event;
    if (content.type !== 'video') return;
    event.preventDefault();
    const player = new Player(content.data.photo);
    players.set(content, player);
    content.element = player.element;
  });
  swipe.on('contentActivate', ({ content }) => players.get(content)?.start());
  swipe.on('contentDeactivate', ({ content }) => players.get(content)?.stop());
  swipe.on('contentDestroy', ({ content }) => players.get(content)?.stop());
  swipe.on('close', stopCurrent);
  swipe.on('destroy', stopCurrent);
}
