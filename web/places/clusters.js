// The markers of the map page: a thumbnail and a count for each cluster of photos.
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import L from '../vendor/leaflet.js';
import { render } from '../vendor/preact.js';
import { formatPosition } from './names.js';

/** @import { Photo, Position } from '../api/types.js' */
/** @import { LeafletMap, Marker, Point } from '../vendor/leaflet.js' */
/** @typedef {Position & { count: number, thumbs: Photo['thumbs'], bbox: number[] }} Cluster */

const SIDE = 48; // pixels; the server makes at most one cluster in each square of 64
const TIP = 6;
const LEAST_DISTANCE = SIDE + TIP;
const ROUNDS_MAX = 12;

const shortNumber = new Intl.NumberFormat(undefined, { notation: 'compact' });

/**
 * Pushes two markers apart along the axis on which that takes least, and tells if it had to.
 * @type {(one: Point, other: Point) => boolean}
 */
function separate(one, other) {
  const axis = Math.abs(one.x - other.x) > Math.abs(one.y - other.y) ? 'x' : 'y';
  const distance = other[axis] - one[axis];
  const lack = LEAST_DISTANCE - Math.abs(distance);
  if (lack < 1) return false;
  const step = ((distance < 0 ? -1 : 1) * lack) / 2;
  one[axis] -= step;
  other[axis] += step;
  return true;
}

/**
 * Clusters on either side of a square's edge can be a pixel apart, and one would hide the other.
 * @param {Point[]} points
 */
function spread(points) {
  for (let round = 0, hasMoved = true; hasMoved && round < ROUNDS_MAX; round++) {
    hasMoved = false;
    for (let i = 0; i < points.length; i++) {
      for (let j = 0; j < i; j++) hasMoved = separate(points[j], points[i]) || hasMoved;
    }
  }
}

/** @type {(map: LeafletMap, cluster: Cluster, onOpen: (cluster: Cluster) => void) => Marker} */
function addMarker(map, cluster, onOpen) {
  const { count, thumbs, latitude, longitude } = cluster;
  /** @param {MouseEvent} event A drag that starts on a marker ends with a click on it. */
  const onClick = ({ detail }) => (detail === 0 || !map.dragging.moved()) && onOpen(cluster);
  const holder = document.createElement('div');
  render(
    html`<button type="button" aria-label="${countOf(count, 'photo')} at ${formatPosition(cluster)}" onClick=${onClick}>
      ${thumbs && html`<img src=${thumbs.s} alt="" draggable=${false} />`}
      ${(count > 1 || !thumbs) && html`<span>${shortNumber.format(count)}</span>`}
    </button>`,
    holder,
  );
  const icon = L.divIcon({
    className: 'map-cluster',
    html: holder,
    iconSize: [SIDE, SIDE],
    iconAnchor: [SIDE / 2, SIDE + TIP],
  });
  return L.marker([latitude, longitude], { icon, interactive: false, keyboard: false }).addTo(map);
}

/**
 * Gives a function that shows clusters on the map. One that is there already keeps its marker, and
 * so the focus.
 * @type {(map: LeafletMap, onOpen: (cluster: Cluster) => void) => (clusters: Cluster[]) => void}
 */
export function clusterLayer(map, onOpen) {
  /** @type {Map<string, Marker>} */
  let markers = new Map();
  return (clusters) => {
    const earlier = markers;
    const points = clusters.map((it) => map.latLngToContainerPoint([it.latitude, it.longitude]));
    spread(points);
    markers = new Map();
    for (const [index, cluster] of clusters.entries()) {
      const key = JSON.stringify([cluster.bbox, cluster.count, cluster.thumbs?.s]);
      const marker = earlier.get(key) ?? addMarker(map, cluster, onOpen);
      const { x, y } = points[index];
      markers.set(key, marker.setLatLng(map.containerPointToLatLng([x, y])));
    }
    for (const [key, marker] of earlier) if (!markers.has(key)) marker.remove();
  };
}
