// Keeps unfinished photos up to date with one poll for all of them. It slows down while nothing
// changes, and stops when nothing is unfinished.

import { findPhotos, IDS_PER_REQUEST, isUnfinished } from '../api/photos.js';

/** @import { Library } from './library.js' */

const SHORTEST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 5000;

/** @param {Library} library */
const unfinishedIds = (library) =>
  [...library.photos.values()].filter(isUnfinished).map((photo) => photo.id);

/** @type {(library: Library, ids: string[]) => Promise<void>} */
async function refresh(library, ids) {
  const { data } = await findPhotos(ids);
  for (const id of ids) {
    const photo = data.find((candidate) => candidate.id === id);
    if (!photo || photo.deletedAt) library.forget(id);
    else if (photo.status !== library.photos.get(id)?.status) library.put(photo);
  }
}

/**
 * @param {Library} library
 * @returns {() => void} Stops following.
 */
export function follow(library) {
  let pauseMs = SHORTEST_PAUSE_MS;
  let polling = false;
  let stopped = false;

  async function poll() {
    polling = true;
    while (!stopped && unfinishedIds(library).length > 0) {
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
      pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS);
      const ids = unfinishedIds(library);
      while (!stopped && ids.length > 0) {
        // A round that fails loses nothing: the next one asks for the same photos.
        await refresh(library, ids.splice(0, IDS_PER_REQUEST)).catch(() => {});
      }
    }
    polling = false;
  }

  const unsubscribe = library.subscribe(() => {
    pauseMs = SHORTEST_PAUSE_MS;
    if (!polling) poll();
  });
  return () => {
    stopped = true;
    unsubscribe();
  };
}
