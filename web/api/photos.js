// The routes under /photos, and what a photo's status means to the page.

import { call } from './client.js';

/** @import { Answer, Photo, ReadyPhoto } from './types.js' */

export const IDS_PER_REQUEST = 200;
export const IDS_PER_BATCH = 1000;
export const SHOWN_STATUSES = ['scanning', 'scanned', 'ready', 'failed', 'rejected', 'blocked'];

/** @type {(photo: Photo) => photo is ReadyPhoto} */
export const isReady = (photo) => photo.status === 'ready';

/** @param {{ status: string }} photo */
export const isUnfinished = ({ status }) => status === 'scanning' || status === 'scanned';

/**
 * Whether it can be opened, edited and shared: it has thumbnails, or is known to get none.
 * @param {Photo} photo
 */
export const isSettled = ({ status }) => status === 'ready' || status === 'failed';

/**
 * Whether its owner has something to do about it. A retry helps a file that is past a limit only
 * after an admin has raised that, so such a file asks for nothing.
 * @param {Photo} photo
 */
export function needsAttention({ status, reason, retryable }) {
  if (status === 'rejected' || status === 'blocked') return true;
  return Boolean(retryable) && reason !== 'too_large' && reason !== 'unscannable';
}

/**
 * Whether it is a known kind of file of which no thumbnail is made, such as a sound recording.
 * @param {Photo} photo
 */
export const isPictureless = ({ reason, contentType, retryable }) =>
  reason === 'unsupported_format' &&
  !retryable &&
  /^(audio|application|text|image\/svg)/.test(contentType ?? '');

/** @param {Photo} photo */
export const isShown = (photo) => !photo.deletedAt && SHOWN_STATUSES.includes(photo.status);

/**
 * Only a photo's owner is told whether it is under a legal hold.
 * @param {Photo} photo
 */
export const isMine = (photo) => photo.hold !== undefined;

/**
 * The filter for an album's order. A list that names it is replaced when the order changes, and so
 * never mixes pages of both.
 * @param {{ order: 'newest' | 'oldest' }} album
 */
export const orderOf = ({ order }) => ({ order: order === 'oldest' ? 'asc' : 'desc' });

/** @param {Photo[]} photos */
export const idsOf = (photos) => photos.map(({ id }) => id);

/** @type {(ids: string[], size?: number) => string[][]} */
export const inBatches = (ids, size = IDS_PER_BATCH) =>
  Array.from({ length: Math.ceil(ids.length / size) }, (_, n) =>
    ids.slice(n * size, (n + 1) * size),
  );

/**
 * A purge takes only what is still in the trash, so a photo that was restored meanwhile is safe.
 * @param {'trash' | 'restore' | 'purge' | 'favourite' | 'unfavourite'} action
 * @param {string[]} ids Any number.
 * @returns {Promise<{ count: number, held: number }>} `held` are under a legal hold, and stay.
 */
export async function changePhotos(action, ids) {
  const outcome = { count: 0, held: 0 };
  for (const photoIds of inBatches(ids)) {
    const guard = action === 'purge' && { onlyTrashed: true };
    const { data } = await call('POST', '/photos/batch', { action, photoIds, ...guard });
    outcome.count += data.count;
    outcome.held += data.held.length;
  }
  return outcome;
}

/** @type {(id: string, edits: Partial<Photo>) => Promise<Answer<Photo>>} */
export const editPhoto = (id, edits) => call('PATCH', `/photos/${id}`, edits);

/** @type {(ids: string[]) => Promise<Answer<Photo[]>>} */
export const findPhotos = (ids) =>
  call('GET', `/photos?ids=${ids.join(',')}&limit=${IDS_PER_REQUEST}`);

/** @type {(id: string) => Promise<Answer<Photo>>} */
export const retryPhoto = (id) => call('POST', `/photos/${id}/retry`);

/** @type {(id: string) => Promise<Answer<Photo>>} */
export const detachCompanion = (id) => call('POST', `/photos/${id}/detach`);

/** @type {(id: string) => Promise<Answer<null>>} */
export const purgePhoto = (id) => call('DELETE', `/photos/${id}?permanent=true`);
