// Finds the viewer's run: the photo that the address names, and the loaded ones on both sides.

import { call, messageOf } from '../api/client.js';
import { isReady, isSettled } from '../api/photos.js';
import { isGone } from '../state/resource.js';
import { useEffect, useRef, useState } from '../vendor/hooks.js';

/** @import { Photo, ReadyPhoto } from '../api/types.js' */
/** @import { Collection } from '../state/collection.js' */

const NOTHING = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg"/>')}`;

/**
 * A file without a thumbnail gets an empty slide, so that a swipe stops at it. The viewer draws the
 * file's card over that.
 * @type {(photo: Photo) => ReadyPhoto}
 */
function slideFor(photo) {
  if (isReady(photo)) return photo;
  const thumbs = { s: NOTHING, m: NOTHING, l: NOTHING };
  return { ...photo, status: 'ready', kind: null, originalUrl: null, width: 1, height: 1, thumbs };
}

/**
 * The loaded slides next to a position, nearest first.
 * @type {(collection: Collection, position: number, step: number) => Generator<ReadyPhoto>}
 */
function* slidesFrom(collection, position, step) {
  for (let at = position + step, photo = collection.at(at); photo; photo = collection.at(at)) {
    if (isSettled(photo)) yield slideFor(photo);
    at += step;
  }
}

/**
 * Keeps the same run while this photo's neighbours are unchanged, so that uploads and edits
 * elsewhere in the list disturb neither a zoom nor a video.
 * @type {(run: ReadyPhoto[], photo: ReadyPhoto, collection: Collection) => ReadyPhoto[]}
 */
function runAround(run, photo, collection) {
  const index = run.findIndex(({ id, thumbs }) => id === photo.id && thumbs.l === photo.thumbs.l);
  const position = collection.positionOf(photo.id);
  if (position < 0) return index < 0 ? [photo] : run;

  const beside = (/** @type {number} */ step) => slidesFrom(collection, position, step);
  const isRight = [-1, 1].every((step) => beside(step).next().value?.id === run[index + step]?.id);
  return index >= 0 && isRight ? run : [...[...beside(-1)].reverse(), photo, ...beside(1)];
}

/**
 * @param {string} id
 * @param {Collection} collection
 * @param {(position: number) => void} onFound Must make the collection load that position.
 */
export function useRun(id, collection, onFound) {
  const run = useRef(/** @type {ReadyPhoto[]} */ ([]));
  const found = useRef(onFound);
  const [fetched, setFetched] = useState(/** @type {Photo | null} */ (null));
  const [failure, setFailure] = useState({ id: '', text: '', isGone: false });
  const position = collection.positionOf(id);
  found.current = onFound;

  useEffect(() => {
    if (position >= 0) return onFound(position);
    if (!collection.months) return;
    let isWanted = true;
    async function find() {
      const { data } = await call('GET', `${collection.prefix}/photos/${encodeURIComponent(id)}`);
      if (!isWanted) return;
      setFetched(data);
      const place = await collection.locate(data);
      if (isWanted && place >= 0) found.current(place);
    }
    find().catch(
      (problem) =>
        isWanted && setFailure({ id, text: messageOf(problem), isGone: isGone(problem) }),
    );
    return () => {
      isWanted = false;
    };
  }, [id, position, position < 0 && collection.months]);

  const pictures = run.current.filter(({ thumbs }) => thumbs.l !== NOTHING);
  const photo = [collection.at(position), fetched, ...pictures].find((it) => it?.id === id);
  if (photo && isSettled(photo)) run.current = runAround(run.current, slideFor(photo), collection);
  return {
    photo: photo ?? undefined,
    run: run.current,
    index: run.current.findIndex((it) => it.id === id),
    error: failure.id === id ? failure.text : collection.error,
    hasGone: Boolean(photo) && position < 0 && failure.id === id && failure.isGone,
  };
}
