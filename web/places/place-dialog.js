// The dialog in which a place is chosen, by a town's name or with a pin.
import { call, messageOf } from '../api/client.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Dialog, Field } from '../ui/dialog.js';
import { Failure } from '../ui/rows.js';
import { useEffect, useLayoutEffect, useRef, useState } from '../vendor/hooks.js';
import { addPin, MapView } from './map.js';
import { formatPosition, namesOf } from './names.js';

/** @import { Place, Position } from '../api/types.js' */
/** @import { LatLng, LeafletMap } from '../vendor/leaflet.js' */

/** The API's way to say that a photo has no place, whatever its file says. */
const NOWHERE = { latitude: 0, longitude: 0 };
const TOWN_ZOOM = 9;
const TOWNS_OFFERED = 5;
const TYPING_PAUSE_MS = 150;

/** @param {string} text Such as "57.7, 11.97", which other maps let one copy. */
const isPosition = (text) => /^-?\d+(\.\d+)?\s*,\s*-?\d+(\.\d+)?$/.test(text);

/** @type {(position: Position) => Place} */
const unnamed = (position) => ({ ...position, name: null, region: null, country: null });

/** @type {(position: Position) => Promise<Place>} */
async function findName(position) {
  const { data } = await call('GET', `/gazetteer?at=${position.latitude},${position.longitude}`);
  return data[0] ?? unnamed(position);
}

/** @type {(text: string) => Promise<Place[]>} */
async function findPlaces(text) {
  if (!isPosition(text))
    return (
      await call('GET', `/gazetteer?${new URLSearchParams({ q: text })}&limit=${TOWNS_OFFERED}`)
    ).data;
  const [latitude, longitude] = text.split(',').map(Number);
  const isOnEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return isOnEarth ? [await findName({ latitude, longitude })] : [];
}

/** @param {Place} place */
const describe = (place) => namesOf(place).join(', ') || formatPosition(place);

/** @param {{ onPick: (place: Place) => void }} props */
function TownSearch({ onPick }) {
  const [text, setText] = useState('');
  const [found, setFound] = useState(/** @type {Place[] | null} */ (null));
  const [error, setError] = useState('');
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const wanted = text.trim();

  useEffect(() => {
    let isCurrent = true;
    /** @type {(places: Place[] | null, message?: string) => void} */
    function show(places, message = '') {
      if (!isCurrent) return;
      setFound(places);
      setError(message);
    }
    const search = () => findPlaces(wanted).then(show, (it) => show(null, messageOf(it)));
    const timer = wanted ? setTimeout(search, TYPING_PAUSE_MS) : 0;
    if (!wanted) show(null);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [wanted]);

  /** @param {Place} place */
  function pick(place) {
    setText('');
    onPick(place);
  }

  /** @param {SubmitEvent} event Enter takes the best match for the whole text, listed yet or not. */
  async function onSubmit(event) {
    event.preventDefault();
    const [best] = wanted ? await findPlaces(wanted).catch(() => []) : [];
    if (best && form.current) pick(best);
  }

  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = ({ currentTarget }) => setText(currentTarget.value);

  return html`
    <form class="town-search" ref=${form} onSubmit=${onSubmit}>
      <${Field} label="Search for a town" dir="auto" maxlength="100" enterkeyhint="search" value=${text} onInput=${onInput} />
      ${
        wanted &&
        found &&
        html`<ul aria-label="Towns">
          ${found.map((it) => html`<li><button type="button" onClick=${() => pick(it)}>${describe(it)}</button></li>`)}
          ${found.length === 0 && html`<li><p role="status">No such town. Try a larger one nearby, then move the pin.</p></li>`}
        </ul>`
      }
      <${Failure} text=${error} />
    </form>
  `;
}

/**
 * @param {object} props
 * @param {string} props.title
 * @param {Place | null} [props.place] Where the pin starts.
 * @param {(place: Position | null) => unknown} props.onChoose Gets the `place` of an edit. What it
 *   throws is shown, and otherwise the dialog closes.
 * @param {() => void} props.onClose
 */
export function PlaceDialog({ title, place = null, onChoose, onClose }) {
  const [pin, setPin] = useState(place);
  const [map, setMap] = useState(/** @type {LeafletMap | null} */ (null));
  const saveButton = useRef(/** @type {HTMLElement | null} */ (null));
  const { run, busy, error } = useAction();
  useLayoutEffect(() => (map && pin ? addPin(map, pin) : undefined), [map, pin]);

  /** @param {LatLng} spot */
  async function dropPin(spot) {
    const { lat, lng } = spot.wrap();
    const position = { latitude: Number(lat.toFixed(6)), longitude: Number(lng.toFixed(6)) };
    const dropped = unnamed(position);
    setPin(dropped);
    const named = await findName(position).catch(() => dropped);
    setPin((current) => (current === dropped ? named : current));
  }

  /** @param {LeafletMap} opened */
  function setUp(opened) {
    opened.setView(place ? [place.latitude, place.longitude] : [25, 0], place ? TOWN_ZOOM : 1);
    opened.on('click', ({ latlng }) => Math.abs(latlng.lat) <= 90 && dropPin(latlng));
    setMap(opened);
  }

  /** @param {Place} town */
  function pickTown(town) {
    setPin(town);
    map?.setView([town.latitude, town.longitude], TOWN_ZOOM, { animate: false });
    saveButton.current?.focus();
  }

  /** @param {() => Position | null} choice */
  const finish = (choice) =>
    run(async () => {
      await onChoose(choice());
      onClose();
    });

  function pinned() {
    if (!pin) throw new Error('Search for a town, or press the map to put a pin on it.');
    return { latitude: pin.latitude, longitude: pin.longitude };
  }

  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <${TownSearch} onPick=${pickTown} />
      <div class="place-map"><${MapView} label="Map on which to put the pin" setUp=${setUp} /></div>
      <p role="status">${pin ? describe(pin) : 'Or press the map to put a pin on it.'}</p>
      <${Failure} text=${error} />
      <button type="button" class="button primary" ref=${saveButton} aria-disabled=${busy} onClick=${() => finish(pinned)}>Save</button>
      <div class="actions place-actions">
        <button type="button" class="button small quiet" onClick=${() => finish(() => NOWHERE)}>Remove the place</button>
        <button type="button" class="button small quiet" onClick=${() => finish(() => null)}>Use what came with the photo</button>
      </div>
    <//>
  `;
}
