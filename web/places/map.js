// A Leaflet map as a component, on the admin's tiles or else on the built-in map.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { useLayoutEffect, useRef } from '../vendor/hooks.js';
import L from '../vendor/leaflet.js';
import { addOutlines, addTowns } from './built-in.js';

/** @import { Position } from '../api/types.js' */
/** @import { LeafletMap } from '../vendor/leaflet.js' */
/** @typedef {{ tiles: string | null, credit: string | null }} Source */

/** @type {Source} */
const BUILT_IN = { tiles: null, credit: null };
const WORLD = [
  [-90, -180],
  [90, 180],
];
/** Leaves room for a marker on the date line. */
const REACH = WORLD.map(([latitude, longitude]) => [latitude, longitude * 1.1]);
const STILL = {
  dragging: false,
  touchZoom: false,
  doubleClickZoom: false,
  scrollWheelZoom: false,
  boxZoom: false,
  keyboard: false,
  zoomControl: false,
};

/** @type {Promise<Source> | null} */
let source = null;

function loadSource() {
  source ??= call('GET', '/map').then(
    ({ data }) => data,
    () => {
      source = null;
      return BUILT_IN;
    },
  );
  return source;
}

/** @param {string} text Leaflet takes a credit as markup. */
const escaped = (text) =>
  Object.assign(document.createElement('span'), { textContent: text }).innerHTML;

/** @type {(map: LeafletMap, source: Source, isMember: boolean) => void} */
function addBackground(map, { tiles, credit }, isMember) {
  if (tiles) {
    // Tile servers ask for a Referer. It names this server, and never a page or a photo.
    L.tileLayer(tiles, { noWrap: true, bounds: WORLD, referrerPolicy: 'origin' }).addTo(map);
  } else {
    addOutlines(map);
    if (isMember) addTowns(map);
  }
  const credits = [tiles ? credit : 'Natural Earth', 'GeoNames'];
  map.attributionControl.addAttribution(escaped(credits.filter(Boolean).join(' · ')));
}

/** @type {(map: LeafletMap, position: Position) => () => void} The result removes the pin. */
export function addPin(map, { latitude, longitude }) {
  const icon = L.divIcon({ className: 'map-pin', iconSize: [18, 18] });
  const pin = L.marker([latitude, longitude], { icon, interactive: false, keyboard: false });
  pin.addTo(map);
  return () => pin.remove();
}

/**
 * @param {object} props
 * @param {(map: LeafletMap) => (() => void) | void} props.setUp Runs once, and must set the
 *   view. What it returns is called before the map goes.
 * @param {string} [props.label] Without one the map is a still picture.
 * @param {boolean} [props.isMember] A link's visitor gets only the outlines, and so contacts no other host.
 */
export function MapView({ setUp, label, isMember = true }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));

  useLayoutEffect(() => {
    const container = /** @type {HTMLElement} */ (element.current);
    // Leaflet's zoom animation ends on a timer, which fails if the map has gone by then.
    const options = { minZoom: 0, maxZoom: 18, maxBounds: REACH, zoomAnimation: false };
    const map = L.map(container, { ...options, ...(!label && STILL) });
    map.attributionControl.setPrefix(false);
    const stop = setUp(map);
    let isGone = false;
    Promise.resolve(isMember ? loadSource() : BUILT_IN).then(
      (found) => isGone || addBackground(map, found, isMember),
    );
    const observer = new ResizeObserver(() => map.invalidateSize());
    observer.observe(container);
    return () => {
      isGone = true;
      observer.disconnect();
      stop?.();
      map.remove();
    };
  }, []);

  return html`<div class="map" ref=${element} role=${label ? 'application' : 'img'}
    aria-label=${label ?? 'A map of the place'} />`;
}
