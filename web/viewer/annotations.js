// A photo's title, tags, people and rating in the viewer's details, and the dialog that edits them.
import { editPhoto } from '../api/photos.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { attempt } from '../state/toasts.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */
/** @import { IconName } from '../ui/icon.js' */

const STARS = [1, 2, 3, 4, 5];

/** @param {number} rating */
const describeRating = (rating) => `${rating} of ${STARS.length} stars`;

/**
 * A search finds only the member's own photos, so only on those does each name lead to one.
 * @param {{ icon: IconName, title: string, filter: string, names: string[], isOwn: boolean }} props
 */
function Labels({ icon, title, filter, names, isOwn }) {
  if (names.length === 0) return null;
  /** @param {string} name */
  const draw = (name) =>
    isOwn
      ? html`<a class="chip" dir="auto" href="/app/search?${new URLSearchParams({ [filter]: name })}">${name}</a>`
      : html`<span class="chip" dir="auto">${name}</span>`;
  return html`
    <div class="fact">
      <${Icon} name=${icon} />
      <ul class="labels" aria-label=${title}>${names.map((name) => html`<li>${draw(name)}</li>`)}</ul>
    </div>
  `;
}

/** @param {{ rating: number }} props */
const Rating = ({ rating }) => html`
  <div class="fact">
    <${Icon} name="star" />
    <p role="img" aria-label=${describeRating(rating)}>${'★'.repeat(rating).padEnd(STARS.length, '☆')}</p>
  </div>
`;

/** @param {{ photo: Photo, isOwn: boolean }} props */
export const Annotations = ({ photo: { people, tags, rating }, isOwn }) => html`
  <${Labels} icon="people" title="People" filter="person" names=${people} isOwn=${isOwn} />
  <${Labels} icon="tag" title="Tags" filter="tag" names=${tags} isOwn=${isOwn} />
  ${rating ? html`<${Rating} rating=${rating} />` : null}
`;

/** @param {{ photo: Photo, onClose: () => void }} props */
export function AnnotationsDialog({ photo, onClose }) {
  /** @param {object} edits */
  async function save(edits) {
    await editPhoto(photo.id, edits);
    photosEdited();
    onClose();
  }

  /**
   * A field that is left as it was goes on following the file and its sidecar.
   * @type {(fields: Fields, changed: Set<string>) => unknown}
   */
  function submit({ title, tags, people, rating }, changed) {
    const all = {
      title,
      tags: tags.split('\n'),
      people: people.split('\n'),
      rating: Number(rating),
    };
    return save(Object.fromEntries(Object.entries(all).filter(([name]) => changed.has(name))));
  }

  const reset = () => save({ title: null, tags: null, people: null, rating: null });

  return html`
    <${Dialog} title="Edit title and tags" onClose=${onClose}>
      <${Form} action="Save" onSubmit=${submit}>
        <${Field} label="Title" name="title" dir="auto" defaultValue=${photo.title ?? ''} />
        <${Field} label="Tags" name="tags" tag="textarea" rows="3" dir="auto" defaultValue=${photo.tags.join('\n')}
          hint="One on each line. A slash puts one inside another, as in Travel/Portugal." />
        <${Field} label="People" name="people" tag="textarea" rows="2" dir="auto" defaultValue=${photo.people.join('\n')}
          hint="One on each line." />
        <${Field} label="Rating" name="rating" tag="select">
          <option value="0">None</option>
          ${STARS.map((stars) => html`<option value=${stars} defaultSelected=${stars === photo.rating}>${describeRating(stars)}</option>`)}
        <//>
      <//>
      <button type="button" class="button quiet" onClick=${() => attempt(reset)}>Use what came with the photo</button>
    <//>
  `;
}
