// The Map page. Its view is kept in the address, as ?at=LATITUDE,LONGITUDE,ZOOM, so Back returns to it.
import { call } from '../api/client.js';
import { SHOWN_STATUSES } from '../api/photos.js';
import { useAnswer } from '../lib/answer.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { SEARCH_PATH } from '../search/address.js';
import { follow } from '../state/changes.js';
import { router } from '../state/router.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Failure, Loading } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { clusterLayer } from './clusters.js';
import { MapView } from './map.js';
import { bboxOf, followView } from './view.js';

/** @import { LeafletMap } from '../vendor/leaflet.js' */
/** @import { Cluster } from './clusters.js' */

/** With the statuses of the search page, so that a cluster's count is that of the list it opens. */
const PLACES = `/places?status=${SHOWN_STATUSES.join()}`;
const CLOSEST_FIRST_ZOOM = 9;

/** @param {string} bbox */
const photosIn = (bbox) => `${SEARCH_PATH}?bbox=${bbox}`;

/** @type {(map: LeafletMap, all: Cluster[]) => void} */
function setFirstView(map, all) {
  const [latitude, longitude, zoom] = (router.query.get('at') ?? '').split(',').map(Number);
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 360 && zoom >= 0) {
    map.setView([latitude, longitude], Math.round(zoom));
    return;
  }
  const corners = all.flatMap(({ bbox: [west, south, east, north] }) => [
    [south, west],
    [north, east],
  ]);
  map.fitBounds(corners, { maxZoom: CLOSEST_FIRST_ZOOM, padding: [32, 64] });
}

/** @param {LeafletMap} map */
function keepView(map) {
  const { lat, lng } = map.getCenter();
  const at = [lat.toFixed(5), lng.toFixed(5), map.getZoom()].join();
  if (router.path === '/app/map') router.go(router.addressWith({ at }), { replace: true });
}

export function MapPage() {
  const all = useAnswer(PLACES);
  const [{ bbox, count }, setView] = useState({ bbox: '', count: 0 });
  const [error, setError] = useState('');
  const hasPlaces = all.data?.length > 0;

  /** @param {LeafletMap} map */
  function setUp(map) {
    setFirstView(map, all.data);
    const show = clusterLayer(map, (cluster) => router.go(photosIn(cluster.bbox.join())));
    const load = () => call('GET', `${PLACES}&bbox=${bboxOf(map)}&zoom=${map.getZoom()}`);
    /** @param {{ data: Cluster[] }} answer */
    function draw({ data }) {
      show(data);
      setView({ bbox: bboxOf(map), count: data.reduce((sum, it) => sum + it.count, 0) });
      setError('');
    }
    map.on('moveend', () => keepView(map));
    return follow(followView(map, load, draw, setError));
  }

  return html`
    <${PageHead} title="Map" about=${hasPlaces && bbox ? `${countOf(count, 'photo')} in this area` : ''}>
      ${hasPlaces && count > 0 && html`<a class="button" href=${photosIn(bbox)}>Show these photos</a>`}
    <//>
    ${
      hasPlaces &&
      html`<div class="map-page">
        <${MapView} label="Map of your photos" setUp=${setUp} />
        <${Failure} text=${error} />
      </div>`
    }
    ${
      all.data?.length === 0 &&
      html`<${Notice} icon="map" title="No photos on the map yet"
        text="Photos that know where they were taken appear here. You can add a place in a photo’s details." />`
    }
    ${!all.data && (all.error ? html`<${Notice} icon="warning" title="The map could not be loaded" text=${all.error} />` : html`<${Loading} />`)}
  `;
}
