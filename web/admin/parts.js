// What the sections of the admin page share.

import { html } from '../lib/html.js';

/** @import { About } from './types.js' */

/** How many dead letters one request takes. */
export const BATCH = 100;

/** @param {Record<string, number>} counts */
export const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** @param {string | null} photoId */
export const historyLink = (photoId) =>
  photoId && html`<a class="button small" href="#history/${photoId}">Photo history</a>`;

/** @param {About} about */
function addressOf({ kind, id }) {
  if (!id) return null;
  if (kind === 'photo') return `#history/${id}`;
  if (kind === 'issue') return `#issues/${id}`;
  return kind === 'webhook' ? '#webhooks' : null;
}

/** @param {About} about */
export const ownerAndSender = ({ owner, sender }) =>
  html`${owner && ` of ${owner}`}${sender && html`, sent by <bdi>${sender}</bdi>`}`;

/**
 * As "heron.jpg of ann, sent by Gus", with a link to where the admin page shows it.
 * @param {About | null} about
 */
export function named(about) {
  if (!about) return null;
  const href = addressOf(about);
  const name = html`<bdi>${about.name || 'without a name'}</bdi>`;
  return html`${about.kind !== 'photo' && `${about.kind} `}${href ? html`<a href=${href}>${name}</a>` : name}${ownerAndSender(about)}`;
}
