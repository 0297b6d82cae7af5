// Shows a list from the API, with its loading, empty and error states.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Listing } from '../state/listing.js';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from '../vendor/hooks.js';

/**
 * A list that follows the server's changes for as long as the component lasts.
 * @param {string} path
 * @param {unknown} [revision] The list is also loaded again when this changes.
 * @returns {Listing<any>}
 */
export function useListing(path, revision) {
  const listing = useMemo(() => new Listing(path), [path]);
  useChanges(listing);
  useEffect(() => listing.follow(), [listing]);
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
 * Adds to `rows` a row that a refresh has dropped while its dialog is open, until that closes.
 * @param {{ current: Element | null }} list
 * @param {any[]} rows Each has a key.
 */
function useRowsWithDialog(list, rows) {
  const shown = useRef(rows);
  const [, setRevision] = useState(0);
  const openAt = () =>
    [...(list.current?.children ?? [])].findIndex((row) => row.querySelector('dialog[open]'));
  const index = openAt();
  const row = shown.current[index];
  const isHeld = row && !rows.some(({ key }) => key === row.key);
  shown.current = isHeld ? [...rows.slice(0, index), row, ...rows.slice(index)] : rows;

  useLayoutEffect(() => {
    if (!isHeld || !list.current) return;
    const observer = new MutationObserver(() => openAt() < 0 && setRevision((last) => last + 1));
    observer.observe(list.current, { subtree: true, childList: true, attributeFilter: ['open'] });
    return () => observer.disconnect();
  }, [isHeld]);
  return shown.current;
}

/**
 * @template Item
 * @param {object} props
 * @param {Listing<Item>} props.listing
 * @param {unknown} props.empty What to say, or to show, when there is nothing.
 * @param {(item: Item) => unknown} props.draw Gives an `li`, with a key.
 */
export function Rows({ listing, empty, draw }) {
  const { items, next, error } = listing;
  const list = useRef(null);
  const rows = useRowsWithDialog(list, items?.map(draw) ?? []);
  const nothing = typeof empty === 'string' ? html`<p class="rows-note">${empty}</p>` : empty;
  const [label, load] = next
    ? ['Show more', () => listing.loadMore()]
    : ['Try again', () => listing.reload()];

  return html`
    ${!items && !error && html`<${Loading} />`}
    ${items && rows.length === 0 && nothing}
    ${rows.length > 0 && html`<ul class="rows" ref=${list}>${rows}</ul>`}
    <${Failure} text=${error} />
    ${(next || error) && html`<button type="button" class="button" onClick=${load}>${label}</button>`}
  `;
}
