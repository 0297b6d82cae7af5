// What is proposed for a group of look-alikes, and how a decision is carried out and undone.
import { call, messageOf } from '../api/client.js';
import { changePhotos, editPhoto, idsOf } from '../api/photos.js';
import { describeCompanions } from '../lib/companions.js';
import { countOf } from '../lib/format.js';
import { photosChanged } from '../state/changes.js';
import { toast } from '../state/toasts.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import { Caution, Decision, Group, Undo } from './types.js' */
/** @typedef {() => Promise<unknown>} Step */

/** @type {Record<Caution, (photo: ReadyPhoto) => string>} */
const CAUTION_TEXTS = {
  link: () => 'Shared by a link, which would lose it',
  companions: (photo) => `Comes ${describeCompanions([photo]) || 'with other files'}`,
  motion: () => 'Has a moving part',
  versions: () => 'Has other versions',
  pages: () => 'May have more pages or layers',
  text: () => 'Has words that another lacks',
  shared: () => 'Shared with others. If it goes, they will see the photo that you keep',
  private: () => 'Has details that others will see on the photo that you keep, if it goes',
};

/** @type {(photo: ReadyPhoto, group: Group) => string[]} */
export const reasonsToKeep = (photo, { cautions, keptIds }) => [
  ...(keptIds.includes(photo.id) ? ['You kept this before'] : []),
  ...cautions[photo.id].map((caution) => CAUTION_TEXTS[caution](photo)),
];

/**
 * The best photo is kept, and so is any that has a reason, until the owner chooses otherwise.
 * @param {Group} group
 * @param {Record<string, boolean>} choices Whether to keep a photo, by its id.
 * @returns {Decision}
 */
export function decide(group, choices) {
  const kept = group.photos.filter(
    (photo, n) => choices[photo.id] ?? (n === 0 || reasonsToKeep(photo, group).length > 0),
  );
  return { group, kept, trashed: group.photos.filter((photo) => !kept.includes(photo)) };
}

/** @param {ReadyPhoto} photo */
const asSeen = ({ id, version }) => ({ id, version });

/**
 * The copies come back first, since one may have been an album's cover.
 * @type {(keeperId: string, trashedIds: string[], undo: Undo) => Promise<void>}
 */
async function undoMerge(keeperId, trashedIds, { edits, albums }) {
  await changePhotos('restore', trashedIds);
  if (Object.keys(edits).length > 0) await editPhoto(keeperId, edits);
  for (const { albumId, added, coverPhotoId } of albums) {
    if (coverPhotoId) await call('PATCH', `/albums/${albumId}`, { coverPhotoId });
    if (added) await call('POST', `/albums/${albumId}/photos/remove`, { photoIds: [keeperId] });
  }
}

/** @type {(decision: Decision) => Promise<Step>} Gives the step that undoes it. */
async function merge({ group, kept: [keeper], trashed }) {
  const trash = trashed.map((photo) => ({ ...asSeen(photo), despite: group.cautions[photo.id] }));
  const { data } = await call('POST', '/similar/merge', { keep: asSeen(keeper), trash });
  return () => undoMerge(keeper.id, idsOf(trashed), data.undo);
}

/** @type {(decision: Decision) => Promise<Step>} Gives the step that undoes it. */
async function keepForGood({ group, kept }) {
  const photoIds = idsOf(kept).filter((id) => !group.keptIds.includes(id));
  await call('POST', '/similar/keep', { photoIds });
  return () => call('POST', '/similar/keep', { photoIds, kept: false });
}

/** @param {ReadyPhoto[]} trashed */
function describeOutcome(trashed) {
  if (trashed.length === 0) return 'Kept. These photos will not be proposed again.';
  const along = describeCompanions(trashed);
  return `${countOf(trashed.length, 'photo')} moved to the trash${along && `, ${along}`}`;
}

/**
 * Carries out the decisions in turn, and stops at a failure. One Undo takes back all that was done.
 * @param {Decision[]} decisions
 */
export async function carryOut(decisions) {
  /** @type {Step[]} */
  const undoSteps = [];
  /** @type {ReadyPhoto[]} */
  const trashed = [];
  let text = '';
  try {
    for (const decision of decisions) {
      if (decision.trashed.length > 0) undoSteps.unshift(await merge(decision));
      trashed.push(...decision.trashed);
      if (decision.kept.length > 1) undoSteps.unshift(await keepForGood(decision));
    }
    text = describeOutcome(trashed);
  } catch (problem) {
    const done = trashed.length > 0 ? `${describeOutcome(trashed)}, but then a group failed. ` : '';
    text = done + messageOf(problem);
  }

  async function undo() {
    for (const step of undoSteps) await step();
    photosChanged();
  }
  toast(text, undoSteps.length > 0 ? { label: 'Undo', run: undo } : undefined);
}
