// The parts of other pages that hold a map. Leaflet and the outlines load when one is first shown.
import { lazy } from '../shell/lazy.js';

const STYLES = ['../vendor/leaflet', 'places'];

export const PlaceDialog = lazy(
  () => import('./place-dialog.js').then((it) => it.PlaceDialog),
  STYLES,
);

export const SmallMap = lazy(() => import('./small-map.js').then((it) => it.SmallMap), STYLES);
