// Shows a list from the API, with its loading, empty and error states.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Listing } from '../state/listing.js';
import { useEffect, useMemo } from '../vendor/hooks.js';

/**
 * @param {string} path
 * @param {unknown} [revision] The list is loaded anew when this changes.
 * @returns {Listing<any>}
 */
export function useListing(path, revision) {
  const listing = useMemo(() => new Listing(path), [path]);
  useChanges(listing);
  useEffect(() => {
    listing.reload();
  }, [listing, revision]);
  return listing;
}

/** @param {{ text: string }} props */
export const Failure = ({ text }) => text && html`<p class="form-error" role="alert">${text}</p>`;

export const Loading = () =>
  html`<p class="rows-note" role="status" aria-label="Loading"><span class="spinner" /></p>`;

/**
 * @template Item
 * @param {object} props
 * @param {Listing<Item>} props.listing
 * @param {string} props.empty What to say when there is nothing.
 * @param {(item: Item) => unknown} props.draw Gives an `li`.
 */
export function Rows({ listing, empty, draw }) {
  const { items, next, error } = listing;
  const [label, load] = next
    ? ['Show more', () => listing.loadMore()]
    : ['Try again', () => listing.reload()];

  return html`
    ${!items && !error && html`<${Loading} />`}
    ${items?.length === 0 && html`<p class="rows-note">${empty}</p>`}
    ${Boolean(items?.length) && html`<ul class="rows">${items?.map(draw)}</ul>`}
    <${Failure} text=${error} />
    ${(next || error) && html`<button type="button" class="button" onClick=${load}>${label}</button>`}
  `;
}
