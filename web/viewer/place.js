// A photo's place in the viewer's details: its name, a small map, and the way to change it.
import { editPhoto, isMine } from '../api/photos.js';
import { html } from '../lib/html.js';
import { PlaceDialog, SmallMap } from '../places/lazy.js';
import { formatPosition, namesOf } from '../places/names.js';
import { photosEdited } from '../state/changes.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { useState } from '../vendor/hooks.js';

/** @import { Photo, Place, Position } from '../api/types.js' */

const MAP_PAGE_ZOOM = 9;
/** Holds the room while the map and its style sheet load, so that nothing below it moves. */
const MAP_SIZE = { height: 150 };

/** @param {{ place: Place }} props */
function Names({ place }) {
  const [closest, ...wider] = namesOf(place);
  const [title, ...notes] = [closest, wider.join(', '), formatPosition(place)].filter(Boolean);
  const elsewhere = `https://www.openstreetmap.org/?mlat=${place.latitude}&mlon=${place.longitude}&zoom=15`;
  return html`
    <p>
      <bdi>${title}</bdi>
      ${notes.map((note) => html`<small>${note}</small>`)}
      <small><a href=${elsewhere} target="_blank" rel="noreferrer">Show on OpenStreetMap</a></small>
    </p>
  `;
}

/** @param {{ photo: Photo, place: Place, isMember: boolean }} props */
function Surroundings({ photo, place, isMember }) {
  const address = `/app/map?at=${place.latitude},${place.longitude},${MAP_PAGE_ZOOM}`;
  const isOnMap = isMine(photo) && !photo.deletedAt && !photo.archived;
  return html`
    <div class="small-map" style=${MAP_SIZE}>
      <${SmallMap} place=${place} isMember=${isMember} />
      ${isOnMap && html`<a href=${address} aria-label="Show on the map" title="Show on the map" />`}
    </div>
  `;
}

/** @param {{ photo: Photo, isEditable: boolean, isMember: boolean }} props */
export function PlaceFact({ photo, isEditable, isMember }) {
  const [isEditing, setEditing] = useState(false);
  const { place } = photo;
  if (!place && !isEditable) return null;
  const action = place ? 'Edit place' : 'Add a place';

  /** @param {Position | null} chosen */
  async function save(chosen) {
    await editPhoto(photo.id, { place: /** @type {Place | null} */ (chosen) });
    photosEdited();
  }

  return html`
    <div class="fact">
      <${Icon} name="place" />
      ${place ? html`<${Names} place=${place} />` : html`<p><small>No place</small></p>`}
      ${isEditable && html`<${IconButton} icon="edit" label=${action} onClick=${() => setEditing(true)} />`}
    </div>
    ${place && html`<${Surroundings} photo=${photo} place=${place} isMember=${isMember} />`}
    ${isEditing && html`<${PlaceDialog} title=${action} place=${place} onChoose=${save} onClose=${() => setEditing(false)} />`}
  `;
}
