import { isTroubled } from '../api/photos.js';
import { html } from '../lib/html.js';
import { Grid } from './grid.js';
import { PhotoTile } from './photo-tile.js';
import { PROBLEM_SHAPE, ProblemTile } from './problem-tile.js';
import { TroubledPhoto } from './troubled-photo.js';

/** @import { Library } from '../state/library.js' */
/** @import { Arrival, Result, UploadQueue } from '../state/upload-queue.js' */
/** @import { Cell } from './grid.js' */
/** @typedef {{ queue: UploadQueue, library: Library, onOpen: (id: string) => void }} Context */

/** @type {[Result, string][]} */
const RESULT_WORDS = [
  ['underWay', 'to go'],
  ['added', 'added'],
  ['duplicate', 'already in your library'],
  ['restored', 'restored from the trash'],
  ['blocked', 'blocked'],
  ['failed', 'failed'],
];

/** @type {(arrival: Arrival, context: Context) => Cell} */
function cellOf({ upload, photo, outcome }, { queue, library, onOpen }) {
  const { key, failure, file } = upload;
  if (failure) {
    const draw = () => html`
      <${ProblemTile} title=${failure.title} name=${file.name} message=${failure.message}
        onRetry=${failure.retryable && (() => queue.retry(upload))}
        onDismiss=${() => queue.dismiss(upload)} />`;
    return { ...PROBLEM_SHAPE, key, draw };
  }
  if (photo && isTroubled(photo)) {
    const draw = () => html`<${TroubledPhoto} photo=${photo} library=${library} />`;
    return { ...PROBLEM_SHAPE, key, draw };
  }
  return {
    ratio: 1, // its true shape is known only later, and taking it then would move every tile
    key,
    draw: (box) => html`
      <${PhotoTile} upload=${upload} photo=${photo} outcome=${outcome} box=${box}
        onOpen=${onOpen} />`,
  };
}

/**
 * This visit's uploads. They stay on top until "Done": an old photo that went straight to its date
 * would seem to vanish.
 * @param {Context & { arrivals: Arrival[] }} props
 */
export function Arrivals({ arrivals, ...context }) {
  if (arrivals.length === 0) return null;
  const tally = context.queue.tally();
  const summary = RESULT_WORDS.filter(([result]) => tally[result] > 0)
    .map(([result, words]) => `${tally[result].toLocaleString()} ${words}`)
    .join(' · ');

  return html`
    <section class="arrivals" aria-labelledby="arrivals-title">
      <div class="arrivals-head">
        <div>
          <h2 id="arrivals-title">Uploads</h2>
          <p role="status">${summary}</p>
        </div>
        ${
          tally.underWay === 0 &&
          html`<button type="button" class="button" onClick=${() => context.queue.clearFinished()}>
            Done
          </button>`
        }
      </div>
      <${Grid} cells=${arrivals.map((arrival) => cellOf(arrival, context))} />
    </section>
  `;
}
