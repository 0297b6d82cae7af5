// The routes under /photos, and what a photo's status means to the page.

import { call } from './client.js';

/** @import { Answer, Photo, ReadyPhoto } from './types.js' */

export const IDS_PER_REQUEST = 200;
const SHOWN_STATUSES = ['scanning', 'scanned', 'ready', 'failed', 'rejected', 'blocked'];

/** @type {(photo: Photo) => photo is ReadyPhoto} */
export const isReady = (photo) => photo.status === 'ready';

/** @param {Photo} photo */
export const isUnfinished = (photo) => photo.status === 'scanning' || photo.status === 'scanned';

/** @param {Photo} photo */
export const isTroubled = (photo) => !isReady(photo) && !isUnfinished(photo);

/** @param {Photo} photo */
export const isShown = (photo) => !photo.deletedAt && SHOWN_STATUSES.includes(photo.status);

/** @type {(cursor: string | null) => Promise<Answer<Photo[]>>} */
export const listPhotos = (cursor) =>
  call(
    'GET',
    `/photos?status=${SHOWN_STATUSES.join(',')}${cursor ? `&cursor=${encodeURIComponent(cursor)}` : ''}`,
  );

/** @type {(ids: string[]) => Promise<Answer<Photo[]>>} */
export const findPhotos = (ids) =>
  call('GET', `/photos?ids=${ids.join(',')}&limit=${IDS_PER_REQUEST}`);

/** @type {(id: string) => Promise<Answer<Photo>>} */
export const retryPhoto = (id) => call('POST', `/photos/${id}/retry`);

/** @type {(id: string) => Promise<Answer<null>>} */
export const trashPhoto = (id) => call('DELETE', `/photos/${id}`);

/** @type {(id: string) => Promise<Answer<null>>} */
export const purgePhoto = (id) => call('DELETE', `/photos/${id}?permanent=true`);
