// Applies one edit to any number of photos, says how it went, and offers to undo it.
import { call, messageOf, Problem } from '../api/client.js';
import { idsOf, inBatches, isReady } from '../api/photos.js';
import { countOf } from '../lib/format.js';
import { photosEdited } from '../state/changes.js';
import { toast } from '../state/toasts.js';

/** @import { Photo } from '../api/types.js' */

/**
 * @typedef {object} Edit
 * @property {object} set The fields of a batch's `set`.
 * @property {(photos: string) => string} done What has happened to "3 photos".
 */

/** @typedef {{ count: number, skipped: { message: string }[], undo: object[] }} Outcome */

/** @type {(body: object) => Promise<Outcome>} */
const send = async (body) => (await call('POST', '/photos/batch', body)).data;

/**
 * Whether the server has answered that it did nothing.
 * @param {unknown} problem
 */
const isRefusal = (problem) =>
  problem instanceof Problem && problem.isOurs && problem.code !== 'idempotency_key_in_use';

/**
 * An undo that fails can be tried again, and goes on where it stopped.
 * @param {object[]} bodies The requests that undo the edit. Those that are done are taken out.
 * @param {object} [unanswered] A batch that the server may have applied. Sent again, it keeps its
 *   Idempotency-Key, and so is applied once in all and gives its undo.
 */
async function undo(bodies, unanswered) {
  let doubtful = unanswered;
  try {
    if (doubtful) bodies.push(...(await send(doubtful)).undo);
    doubtful = undefined;
    for (; bodies.length > 0; bodies.shift()) await send(bodies[0]);
    toast('The edit was undone');
  } catch (problem) {
    toast(`The edit is not all undone yet. ${messageOf(problem)}`, {
      label: 'Try again',
      run: () => undo(bodies, doubtful),
    });
  }
  photosEdited();
}

/** @type {(edit: Edit, outcome: Outcome) => string} */
function describe({ done }, { count, skipped }) {
  const reasons = [...new Set(skipped.map(({ message }) => message))].join(' ');
  if (count === 0) return `Nothing was changed. ${reasons || 'Those photos are no longer here.'}`;
  const text = done(countOf(count, 'photo'));
  return reasons ? `${text}. ${skipped.length.toLocaleString()} left unchanged: ${reasons}` : text;
}

/**
 * Throws only if the first batch fails, when the same edit can safely be sent again. After a later
 * failure it cannot, since a shift or a turn would be repeated, so Undo is offered instead.
 * @param {Photo[]} photos
 * @param {Edit} edit
 * @param {(count: number) => void} [onProgress] Is told how many photos have been sent.
 */
export async function applyEdit(photos, edit, onProgress) {
  /** @type {Outcome} */
  const all = { count: 0, skipped: [], undo: [] };
  let sent = 0;
  for (const photoIds of inBatches(idsOf(photos))) {
    const body = { action: 'edit', photoIds, set: edit.set };
    try {
      const outcome = await send(body);
      all.count += outcome.count;
      all.skipped.push(...outcome.skipped);
      all.undo.push(...outcome.undo);
    } catch (problem) {
      photosEdited();
      if (sent === 0) throw problem;
      const part = `${sent.toLocaleString()} of ${countOf(photos.length, 'photo')}`;
      const run = () => undo(all.undo, isRefusal(problem) ? undefined : body);
      return toast(`The edit stopped after ${part}. ${messageOf(problem)}`, { label: 'Undo', run });
    }
    sent += photoIds.length;
    onProgress?.(sent);
  }
  photosEdited();
  const action = { label: 'Undo', run: () => undo(all.undo) };
  toast(describe(edit, all), all.undo.length > 0 ? action : undefined);
}

/** @param {Photo} photo */
export const canRotate = (photo) =>
  isReady(photo) && photo.kind !== 'video' && photo.kind !== 'animation';

/** @type {(degrees: number) => Edit} Clockwise. */
export const rotation = (rotateBy) => ({
  set: { rotateBy },
  done: (photos) => `${photos} rotated`,
});

/** @type {(archived: boolean) => Edit} */
export const archiving = (archived) => ({
  set: { archived },
  done: (photos) => `${photos} moved to the ${archived ? 'archive' : 'timeline'}`,
});

/** @type {(photos: Photo[], degrees: number) => Promise<void>} */
export const rotatePhotos = (photos, degrees) => applyEdit(photos, rotation(degrees));

/** @type {(photos: Photo[], archived: boolean) => Promise<void>} */
export const setArchived = (photos, archived) => applyEdit(photos, archiving(archived));
