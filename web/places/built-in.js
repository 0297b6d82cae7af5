// The map that needs no tile server: the outlines of the countries, and the names of towns.
import { call } from '../api/client.js';
import L from '../vendor/leaflet.js';
import topojson from '../vendor/topojson.js';
import { flattenRing } from './rings.js';
import { bboxOf, followView } from './view.js';

/** @import { Place } from '../api/types.js' */
/** @import { Bounds, LatLng, LeafletMap, Marker, Point } from '../vendor/leaflet.js' */
/** @typedef {{ rings: LatLng[][], bounds: Bounds }} Outline */

/** The outlines are right to within a few kilometres, so from closer up a town could lie at sea. */
const LAST_ZOOM_WITH_COASTS = 9;
const DRAWN_BEYOND = 0.5; // of the view, on each side
const PIXELS_PER_TOWN = 130 * 130;
const LABEL = { height: 22, widthPerLetter: 7, margin: 24 };

/**
 * A polygon that crosses the date line is drawn at both edges of the map.
 * @param {number[][][]} polygon
 * @returns {Outline[]}
 */
function outlinesOf(polygon) {
  const flat = polygon.map(flattenRing);
  const beyond = flat[0].find(([longitude]) => Math.abs(longitude) > 180);
  return (beyond ? [0, -360 * Math.sign(beyond[0])] : [0]).map((shift) => {
    const rings = flat.map((ring) => ring.map(([east, north]) => L.latLng(north, east + shift)));
    return { rings, bounds: L.latLngBounds(rings.flat()) };
  });
}

async function fetchOutlines() {
  const response = await fetch(new URL('../vendor/countries.json', import.meta.url));
  const atlas = await response.json();
  return topojson
    .feature(atlas, atlas.objects.countries)
    .features.flatMap(({ geometry: it }) =>
      it.type === 'Polygon' ? [it.coordinates] : it.coordinates,
    )
    .flatMap(outlinesOf);
}

/** @type {Promise<Outline[]> | null} */
let loading = null;

function loadOutlines() {
  loading ??= fetchOutlines().catch((problem) => {
    loading = null; // the next move of a map tries again
    throw problem;
  });
  return loading;
}

/** @param {LeafletMap} map */
export function addOutlines(map) {
  const renderer = L.svg({ padding: DRAWN_BEYOND });
  const land = L.polygon([], { className: 'map-land', interactive: false, renderer }).addTo(map);
  followView(map, loadOutlines, (outlines) => {
    const hasCoasts = map.getZoom() <= LAST_ZOOM_WITH_COASTS;
    const near = map.getBounds().pad(DRAWN_BEYOND);
    const shown = outlines.filter(({ bounds }) => hasCoasts && bounds.intersects(near));
    land.setLatLngs(shown.map(({ rings }) => rings));
    map.getContainer().classList.toggle('has-coasts', hasCoasts);
  });
}

/** @type {(map: LeafletMap, town: Place) => Marker} */
function addLabel(map, { name, latitude, longitude }) {
  const text = Object.assign(document.createElement('span'), {
    textContent: name,
    ariaHidden: 'true',
  });
  const icon = L.divIcon({ className: 'map-town', html: text, iconSize: [6, 6] });
  const options = { icon, interactive: false, keyboard: false, pane: 'shadowPane' };
  return L.marker([latitude, longitude], options).addTo(map);
}

/**
 * Leaves out each town whose label would touch that of a larger one.
 * @type {(map: LeafletMap, towns: Place[]) => Place[]}
 */
function chooseTowns(map, towns) {
  const size = map.getSize();
  /** @type {(Point & { right: number, town: Place })[]} */
  const chosen = [];
  for (const town of towns) {
    const { x, y } = map.latLngToContainerPoint([town.latitude, town.longitude]);
    const right = x + (town.name ?? '').length * LABEL.widthPerLetter + LABEL.margin;
    const isFree = chosen.every(
      (it) => Math.abs(it.y - y) > LABEL.height || it.right < x || right < it.x,
    );
    if (isFree) chosen.push({ x, y, right, town });
  }
  return chosen.slice(0, 2 + (size.x * size.y) / PIXELS_PER_TOWN).map(({ town }) => town);
}

/** @param {LeafletMap} map */
export function addTowns(map) {
  /** @type {Marker[]} */
  let labels = [];
  followView(
    map,
    () => call('GET', `/gazetteer?bbox=${bboxOf(map)}&limit=100`),
    ({ data }) => {
      for (const label of labels) label.remove();
      labels = chooseTowns(map, data).map((town) => addLabel(map, town));
    },
  );
}
