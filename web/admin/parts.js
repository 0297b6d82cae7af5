// What the sections of the admin page share.

import { html } from '../lib/html.js';

/** @param {Record<string, number>} counts */
export const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** @param {string | null} photoId */
export const historyLink = (photoId) =>
  photoId && html`<a class="button small" href="#history/${photoId}">Photo history</a>`;
