// A search is kept in the address of its page.
import { router } from '../state/router.js';

export const SEARCH_PATH = '/app/search';

/** The parameters of `GET /photos` that the page takes. The address also has a town's `label`. */
export const FILTERS = [
  ...['q', 'from', 'to', 'onThisDay', 'undated', 'kind', 'screenshot', 'document', 'status'],
  ...['favourite', 'archived', 'tag', 'person', 'rating', 'town', 'bbox'],
];

/** @returns {Record<string, string>} Empty on any other page. */
export const searchFilters = () =>
  Object.fromEntries(
    [...router.query].filter(([name]) => router.path === SEARCH_PATH && FILTERS.includes(name)),
  );

/**
 * A whole search makes one entry in the browser's history.
 * @param {Record<string, string>} changes An empty value removes its filter.
 */
export function changeSearch(changes) {
  if (router.path !== SEARCH_PATH) router.go(SEARCH_PATH);
  router.go(router.addressWith(changes), { replace: true });
}
