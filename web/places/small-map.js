// A still map around one position.
import { html } from '../lib/html.js';
import { addPin, MapView } from './map.js';

/** @import { Position } from '../api/types.js' */
/** @import { LeafletMap } from '../vendor/leaflet.js' */

/** Far enough out for a coast or a border to show where the place is. */
const ZOOM = 6;

/** @param {{ place: Position, isMember: boolean }} props */
export function SmallMap({ place, isMember }) {
  const centre = [place.latitude, place.longitude];
  /** @param {LeafletMap} map */
  const setUp = (map) => addPin(map.setView(centre, ZOOM), place);
  return html`<${MapView} key=${centre.join()} setUp=${setUp} isMember=${isMember} />`;
}
