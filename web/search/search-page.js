// The page of search results, whose filters are kept in the address.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { ListPage } from '../timeline/photos-page.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';

const FILTERS = ['q', 'from', 'to', 'kind', 'status', 'favourite', 'tag', 'person', 'rating'];

const KINDS = {
  '': 'Any kind',
  photo: 'Photos',
  video: 'Videos',
  animation: 'Animations',
  panorama: 'Panoramas',
  graphic: 'Graphics',
};
const STATUSES = {
  '': 'Any status',
  ready: 'Ready',
  'scanning,scanned': 'In progress',
  failed: 'Failed',
  'rejected,blocked': 'Blocked',
};
const RATINGS = {
  '': 'Any rating',
  1: '1 star or more',
  2: '2 stars or more',
  3: '3 stars or more',
  4: '4 stars or more',
  5: '5 stars',
};

/** @param {Record<string, string>} changes */
const change = (changes) => router.go(router.addressWith(changes), { replace: true });

/**
 * An object lists the keys that are numbers before all others.
 * @type {(one: string[], other: string[]) => number}
 */
const emptyFirst = ([one], [other]) => Number(!other) - Number(!one);

/** @param {{ name: string, label: string, options: Record<string, string> }} props */
function Choice({ name, label, options }) {
  const value = router.query.get(name) ?? '';
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const onChange = ({ currentTarget }) => change({ [name]: currentTarget.value });
  return html`
    <select class=${value ? 'chip set' : 'chip'} aria-label=${label} value=${value} onChange=${onChange}>
      ${Object.entries(options)
        .sort(emptyFirst)
        .map(([key, text]) => html`<option value=${key}>${text}</option>`)}
    </select>
  `;
}

/** @param {{ name: string, label: string }} props */
function Day({ name, label }) {
  const value = router.query.get(name) ?? '';
  /** @param {{ currentTarget: HTMLInputElement }} event A year is 0002 while 2024 is being typed. */
  const onChange = ({ currentTarget: input }) =>
    input.validity.valid && change({ [name]: input.value });
  return html`
    <label class=${value ? 'chip set' : 'chip'}>
      ${label}
      <input type="date" min="1000-01-01" max="9999-12-31" defaultValue=${value} onChange=${onChange} />
    </label>
  `;
}

/**
 * A filter that a link has set, such as one of a photo's tags.
 * @param {{ name: string, label: string }} props
 */
function Removable({ name, label }) {
  const value = router.query.get(name);
  if (!value) return null;
  return html`
    <button type="button" class="chip set" aria-label="Remove the filter ${label}: ${value}"
      onClick=${() => change({ [name]: '' })}>${label}: <bdi>${value}</bdi><${Icon} name="close" /></button>
  `;
}

export function SearchPage() {
  useChanges(router);
  const filters = Object.fromEntries([...router.query].filter(([name]) => FILTERS.includes(name)));
  const { q, favourite } = filters;
  const isFiltered = Object.keys(filters).some((name) => name !== 'q');

  /** @param {{ currentTarget: HTMLFormElement }} event */
  function clear({ currentTarget: form }) {
    change(Object.fromEntries(FILTERS.map((name) => [name, name === 'q' ? q : ''])));
    for (const input of form.querySelectorAll('input')) input.defaultValue = '';
  }

  const advice = isFiltered ? 'Try fewer filters or other words.' : 'Try other words.';
  const empty = html`<${Notice} icon="search" title="Nothing found"
    text="${advice} Search looks at names, titles, captions, tags, people, cameras and album titles." />`;

  return html`
    <${ListPage} title=${q ? `“${q}”` : 'Search'} filters=${filters} empty=${empty}>
      <form class="chips" aria-label="Filters" onReset=${clear}>
        <${Removable} name="tag" label="Tag" />
        <${Removable} name="person" label="Person" />
        <${Choice} name="kind" label="Kind" options=${KINDS} />
        <${Choice} name="status" label="Status" options=${STATUSES} />
        <${Choice} name="rating" label="Rating" options=${RATINGS} />
        <button type="button" class=${favourite ? 'chip set' : 'chip'} aria-pressed=${Boolean(favourite)}
          onClick=${() => change({ favourite: favourite ? '' : 'true' })}>Favourites</button>
        <${Day} name="from" label="From" />
        <${Day} name="to" label="To" />
        ${isFiltered && html`<button type="reset" class="button small quiet">Clear filters</button>`}
      </form>
    <//>
  `;
}
