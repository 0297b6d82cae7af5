// The page of search results, whose filters are kept in the address.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { ListPage } from '../timeline/photos-page.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { changeSearch, FILTERS, searchFilters } from './address.js';

const KINDS = {
  '': 'Any kind',
  photo: 'Photos',
  video: 'Videos',
  animation: 'Animations',
  panorama: 'Panoramas',
  graphic: 'Graphics',
  document: 'Documents',
};
const STATUSES = {
  '': 'Any status',
  ready: 'Ready',
  'scanning,scanned': 'In progress',
  failed: 'Failed',
  'rejected,blocked': 'Blocked',
};
const SCREENSHOTS = { '': 'With screenshots', true: 'Only screenshots', false: 'No screenshots' };
const DOCUMENTS = { '': 'With documents', true: 'Only documents', false: 'No documents' };
const RATINGS = {
  '': 'Any rating',
  1: '1 star or more',
  2: '2 stars or more',
  3: '3 stars or more',
  4: '4 stars or more',
  5: '5 stars',
};

/** @type {(text?: string) => boolean} Whether it is a year or a month, and not a day. */
const isPeriod = (text = '') => /^\d{4}(-\d\d)?$/.test(text);

/** @type {(date: string, parts: Intl.DateTimeFormatOptions) => string} */
const dateName = (date, parts) =>
  new Date(date).toLocaleDateString(undefined, { ...parts, timeZone: 'UTC' });

/** @param {string} period */
const periodName = (period) =>
  period.includes('-') ? dateName(period, { month: 'long', year: 'numeric' }) : period;

/** @param {string} day Such as 02-29, so the year is a leap year. */
const dayOfYearName = (day) => dateName(`2000-${day}`, { day: 'numeric', month: 'long' });

/**
 * An object lists the keys that are numbers before all others.
 * @type {(one: string[], other: string[]) => number}
 */
const emptyFirst = ([one], [other]) => Number(!other) - Number(!one);

/** @param {{ name: string, label: string, options: Record<string, string> }} props */
function Choice({ name, label, options }) {
  const value = router.query.get(name) ?? '';
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const onChange = ({ currentTarget }) => changeSearch({ [name]: currentTarget.value });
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
  const day = isPeriod(value) ? '' : value;
  /** @param {{ currentTarget: HTMLInputElement }} event A year is 0002 while 2024 is being typed. */
  const onChange = ({ currentTarget: input }) =>
    input.validity.valid && changeSearch({ [name]: input.value });
  return html`
    <label class=${day ? 'chip set' : 'chip'}>
      ${label}
      <input type="date" min="1000-01-01" max="9999-12-31" defaultValue=${day} onChange=${onChange} />
    </label>
  `;
}

/**
 * The filters that a suggestion or a link has set, and that have no control of their own.
 * @param {Record<string, string>} filters
 * @returns {[label: string, value: string, names: string[]][]}
 */
function chosenFilters({ tag, person, town, bbox, from, to, onThisDay, undated, archived }) {
  const isOnePeriod = isPeriod(from) && from === to;
  const period = (/** @type {string} */ text) => isPeriod(text) && periodName(text);
  /** @type {[string, string | false | undefined, string[]][]} */
  const all = [
    ['Person', person, ['person']],
    ['Place', town && (router.query.get('label') ?? 'one town'), ['town', 'label']],
    ['Place', bbox && 'an area of the map', ['bbox']],
    ['Tag', tag, ['tag']],
    ['Date', isOnePeriod && period(from), ['from', 'to']],
    ['From', !isOnePeriod && period(from), ['from']],
    ['To', !isOnePeriod && period(to), ['to']],
    ['Every year', onThisDay && dayOfYearName(onThisDay), ['onThisDay']],
    ['Date', undated && (undated === 'true' ? 'unknown' : 'known'), ['undated']],
    ['Archived', archived && ({ true: 'only', any: 'too' }[archived] ?? 'none'), ['archived']],
  ];
  return all.flatMap(([label, value, names]) => (value ? [[label, value, names]] : []));
}

/** @param {{ label: string, value: string, names: string[] }} props */
function Removable({ label, value, names }) {
  /** @param {{ currentTarget: HTMLElement }} event The focus must not be lost with the button. */
  function remove({ currentTarget: button }) {
    /** @type {HTMLElement} */ (button.nextElementSibling).focus({ preventScroll: true });
    changeSearch(Object.fromEntries(names.map((name) => [name, ''])));
  }
  return html`
    <button type="button" class="chip set" aria-label="Remove the filter ${label}: ${value}"
      onClick=${remove}>${label}: <bdi>${value}</bdi><${Icon} name="close" /></button>
  `;
}

/**
 * A search finds archived photos, also one that has only a date or a kind. The map and "On this day"
 * leave them out, and so do the lists that they open.
 * @param {Record<string, string>} filters
 */
function withArchive(filters) {
  const isSearch = Object.keys(filters).length > 0 && !filters.bbox && !filters.onThisDay;
  return isSearch ? { archived: 'any', ...filters } : filters;
}

export function SearchPage() {
  useChanges(router);
  const filters = searchFilters();
  const { q, favourite } = filters;
  const isFiltered = Object.keys(filters).some((name) => name !== 'q');

  /** @param {{ currentTarget: HTMLFormElement }} event */
  function clear({ currentTarget: form }) {
    changeSearch({ ...Object.fromEntries(FILTERS.map((name) => [name, ''])), label: '', q });
    for (const input of form.querySelectorAll('input')) input.defaultValue = '';
  }

  const advice = isFiltered ? 'Try fewer filters or other words.' : 'Try other words.';
  const empty = html`<${Notice} icon="search" title="Nothing found"
    text="${advice} Search looks at places, dates, people, tags, captions, names and the words in pictures." />`;

  return html`
    <${ListPage} title=${q ? `“${q}”` : 'Search'} filters=${withArchive(filters)} empty=${empty} isEager>
      <form class="chips" aria-label="Filters" onReset=${clear}>
        ${chosenFilters(filters).map(
          ([label, value, names]) =>
            html`<${Removable} key=${names[0]} label=${label} value=${value} names=${names} />`,
        )}
        <${Choice} name="kind" label="Kind" options=${KINDS} />
        <${Choice} name="screenshot" label="Screenshots" options=${SCREENSHOTS} />
        <${Choice} name="document" label="Documents" options=${DOCUMENTS} />
        <${Choice} name="status" label="Status" options=${STATUSES} />
        <${Choice} name="rating" label="Rating" options=${RATINGS} />
        <button type="button" class=${favourite ? 'chip set' : 'chip'} aria-pressed=${Boolean(favourite)}
          onClick=${() => changeSearch({ favourite: favourite ? '' : 'true' })}>Favourites</button>
        <${Day} name="from" label="From" />
        <${Day} name="to" label="To" />
        ${isFiltered && html`<button type="reset" class="button small quiet">Clear filters</button>`}
      </form>
    <//>
  `;
}
