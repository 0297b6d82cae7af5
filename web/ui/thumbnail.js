// Shows a photo's thumbnail in the size that suits the screen.
import { html } from '../lib/html.js';
import { useMemo, useState } from '../vendor/hooks.js';
import { thumbHashToDataURL } from '../vendor/thumbhash.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @typedef {Pick<ReadyPhoto, 'thumbs' | 'thumbHash' | 'width' | 'height'>} Picture */

const LONGEST_SIDES = /** @type {const} */ ([
  ['s', 150],
  ['m', 600],
  ['l', 1200],
]);
const UNNOTICED_ENLARGEMENT = 1.15;

/** @param {string | null} hash In base64. */
export const blurOf = (hash) =>
  hash ? thumbHashToDataURL(Uint8Array.from(atob(hash), (letter) => letter.charCodeAt(0))) : '';

/**
 * The screen density up to which each thumbnail covers a box sharply. One that adds no pixels to
 * the one before is left out.
 * @type {(photo: Picture, box: { width: number, height: number }) => string}
 */
function sourcesFor({ thumbs, width, height }, box) {
  const longest = Math.max(width, height);
  const shown =
    (longest * Math.max(box.width / width, box.height / height)) / UNNOTICED_ENLARGEMENT;
  return LONGEST_SIDES.filter((_, n) => n === 0 || LONGEST_SIDES[n - 1][1] < longest)
    .map(([variant, side]) => `${thumbs[variant]} ${(side / shown).toFixed(4)}x`)
    .join(', ');
}

/**
 * Covers its parent: at once with the photo's blur, then with the picture.
 * @param {{ photo: Picture, box: { width: number, height: number } }} props `box` in CSS pixels.
 */
export function Thumbnail({ photo, box }) {
  const [isLoaded, setLoaded] = useState(false);
  const blur = useMemo(() => blurOf(photo.thumbHash), [photo.thumbHash]);
  return html`
    ${blur && html`<span class="blur" style=${{ backgroundImage: `url(${blur})` }} />`}
    <img class=${isLoaded ? 'picture loaded' : 'picture'} loading="lazy" decoding="async" alt=""
      srcset=${sourcesFor(photo, box)} draggable=${false} onLoad=${() => setLoaded(true)}
      onError=${() => setLoaded(false)} />
  `;
}
