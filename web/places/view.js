// What a map shows, in the terms of the API.
import { messageOf } from '../api/client.js';

/** @import { LeafletMap } from '../vendor/leaflet.js' */

/** @type {(degrees: number, most: number) => number} */
const within = (degrees, most) => Math.min(Math.max(degrees, -most), most);

/** Web Mercator ends here, and Leaflet draws what lies beyond on that edge. */
const EDGE_LATITUDE = 85.05;

/**
 * The area in view, as the parameter `bbox`.
 * @param {LeafletMap} map
 */
export function bboxOf(map) {
  const bounds = map.getBounds();
  const latitudes = [bounds.getSouth(), bounds.getNorth()];
  const [south, north] = latitudes.map((it) =>
    Math.abs(it) > EDGE_LATITUDE ? Math.sign(it) * 90 : it,
  );
  return [within(bounds.getWest(), 180), south, within(bounds.getEast(), 180), north]
    .map((degrees) => Number(degrees.toFixed(6)))
    .join();
}

/**
 * Loads and draws something for the view, now and after each move. An answer is dropped if the map
 * has moved on in the meantime.
 * @template Data
 * @param {LeafletMap} map
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => void} draw
 * @param {(message: string) => void} [onError]
 * @returns {() => Promise<void>} Loads it again.
 */
export function followView(map, load, draw, onError) {
  let turn = 0;
  async function refresh() {
    const mine = ++turn;
    await load().then(
      (data) => mine === turn && draw(data),
      (problem) => mine === turn && onError?.(messageOf(problem)),
    );
  }
  map.on('unload zoomstart', () => turn++).on('moveend', refresh);
  refresh();
  return refresh;
}
