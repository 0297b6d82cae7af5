// One cell of a timeline: a tile, its checkbox, and perhaps the label of its day.
import { needsAttention } from '../api/photos.js';
import { html } from '../lib/html.js';
import { longPress } from '../lib/long-press.js';
import { formatPeriod, formatWeekday } from '../lib/photo-date.js';
import { namePlaces } from '../places/names.js';
import { openPhoto } from '../state/router.js';
import { attempt } from '../state/toasts.js';
import { Icon } from '../ui/icon.js';
import { FailedPhoto } from './failed-photo.js';
import { shareDay } from './layout.js';
import { PhotoTile } from './photo-tile.js';

/** @import { Cell } from './layout.js' */
/** @import { Collection } from '../state/collection.js' */
/** @import { Selection } from './selection.js' */

const WIDTH_FOR_WEEKDAY = 210;
const WIDTH_FOR_DATE = 140; // with the checkbox
const WIDTH_PER_LETTER = 8;

/**
 * Whether all of a photo's day is selected, as far as it is loaded.
 * @type {(position: number, collection: Collection, selection: Selection) => boolean}
 */
export function isDayChosen(position, collection, selection) {
  const photo = collection.at(position);
  for (const step of [-1, 1]) {
    for (let at = position, other = photo; other && shareDay(other, photo); ) {
      if (!selection.has(other)) return false;
      at += step;
      other = collection.at(at);
    }
  }
  return true;
}

/**
 * Names the places of the day that starts at a position, as far as it is loaded.
 * @type {(position: number, collection: Collection) => string}
 */
function placesOfDay(position, collection) {
  const first = collection.at(position);
  const places = [];
  for (let at = position; shareDay(first, collection.at(at)); at++) {
    places.push(collection.at(at)?.place);
  }
  return namePlaces(places);
}

/** @param {{ cell: Cell, collection: Collection, selection: Selection | null }} props */
function DayLabel({ cell: { photo, position, box, labelWidth }, collection, selection }) {
  const day = formatPeriod(photo);
  const isChosen = selection !== null && isDayChosen(position, collection, selection);
  const tiles = shareDay(photo, collection.at(position + 1)) ? 2 : 1;
  const places = placesOfDay(position, collection);
  const rest = labelWidth - places.length * WIDTH_PER_LETTER;
  const fitsWeekday = (places ? rest : box.width * tiles) >= WIDTH_FOR_WEEKDAY;
  const weekday = fitsWeekday && formatWeekday(photo);
  const note = [weekday, places].filter(Boolean).join(' · ');
  return html`
    <div class=${places && rest < WIDTH_FOR_DATE ? 'day two-lines' : 'day'}
      style=${places ? { maxWidth: Math.max(labelWidth, WIDTH_FOR_DATE) } : null}>
      <h2>${day}${note && html`<small title=${places || null}> ${note}</small>`}</h2>
      ${
        selection &&
        html`<button type="button" class="tick" role="checkbox" aria-checked=${isChosen} tabindex="-1"
          aria-label="Select ${day}" onClick=${() => attempt(() => selection.setDay(photo, !isChosen))}>
          <${Icon} name="check" />
        </button>`
      }
    </div>
  `;
}

/**
 * One photo's place in a timeline, with the label of its day if it is the first of that.
 * @param {object} props
 * @param {Cell} props.cell
 * @param {Collection} props.collection
 * @param {Selection | null} props.selection Null where nothing can be done with one.
 * @param {boolean} props.isTabStop
 * @param {boolean} props.isFeed
 */
export function CellView({ cell, collection, selection, isTabStop, isFeed }) {
  const { photo, position, box } = cell;
  const isChosen = selection?.size ? selection.has(photo) : undefined;

  /** @param {MouseEvent} event */
  const choose = ({ shiftKey }) =>
    shiftKey
      ? attempt(() => selection?.extendTo(photo, position))
      : selection?.toggle(photo, position);

  /** @param {MouseEvent} event */
  function onClick(event) {
    const isChoosing = selection?.size || event.shiftKey || event.ctrlKey || event.metaKey;
    if (selection && isChoosing) choose(event);
    else openPhoto(photo.id);
  }

  return html`
    <li style=${box} class=${isChosen ? 'chosen' : null} 
      ...${selection && longPress(() => selection.toggle(photo, position))}>
      ${cell.startsDay && html`<${DayLabel} cell=${cell} collection=${collection} selection=${selection} />`}
      ${
        needsAttention(photo)
          ? html`<${FailedPhoto} photo=${photo} />`
          : html`<${PhotoTile} photo=${photo} box=${box} isWhole=${isFeed} isTabStop=${isTabStop} isChosen=${isChosen}
              onClick=${onClick} />`
      }
      ${
        selection &&
        html`<button type="button" class="tick" role="checkbox" aria-checked=${Boolean(isChosen)}
          aria-label="Select ${photo.filename}" tabindex=${needsAttention(photo) ? 0 : -1} onClick=${choose}>
          <${Icon} name="check" />
        </button>`
      }
      ${isFeed && !needsAttention(photo) && html`<p class="feed-caption"><bdi>${photo.caption || photo.filename}</bdi></p>`}
    </li>
  `;
}
