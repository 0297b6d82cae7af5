// What the search box offers while someone types.
import { call } from '../api/client.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { searchFilters } from './address.js';

/** @import { IconName } from '../ui/icon.js' */

/**
 * @typedef {object} Suggestion
 * @property {keyof typeof TYPES} type
 * @property {string} name
 * @property {string | null} detail
 * @property {number | null} count
 * @property {Record<string, string>} filters
 */

export const LIST_ID = 'search-suggestions';
const TYPING_PAUSE_MS = 120;

/** @satisfies {Record<string, [IconName, string]>} */
const TYPES = {
  person: ['user', 'Person'],
  place: ['place', 'Place'],
  tag: ['tag', 'Tag'],
  date: ['calendar', 'Date'],
  kind: ['picture', 'Kind'],
};

/** @param {number} position */
export const optionId = (position) => `${LIST_ID}-${position}`;

/** @param {Suggestion} suggestion */
function isChosen({ filters: { q: _, ...filters } }) {
  const chosen = searchFilters();
  const entries = Object.entries(filters);
  return entries.length > 0 && entries.every(([name, value]) => chosen[name] === value);
}

/**
 * The suggestions that fit the other filters. The last ones stay until the next have come.
 * @param {string} text Empty for none.
 * @returns {{ items: Suggestion[], isCurrent: boolean }}
 */
export function useSuggestions(text) {
  const [found, setFound] = useState({ text: '', items: /** @type {Suggestion[]} */ ([]) });
  useEffect(() => {
    if (!text) return setFound({ text, items: [] });
    let isWanted = true;
    const timer = setTimeout(async () => {
      const path = `/suggestions?${new URLSearchParams({ ...searchFilters(), q: text })}`;
      // The results say what is wrong with a search, so a failure here needs no word of its own.
      /** @type {{ data: Suggestion[] }} */
      const { data } = await call('GET', path).catch(() => ({ data: [] }));
      if (isWanted) setFound({ text, items: data.filter((it) => !isChosen(it)) });
    }, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text]);
  return { items: text ? found.items : [], isCurrent: found.text === text };
}

/**
 * The changes to the address that a suggestion stands for. A search has one filter for a tag and
 * one for a person, so a second name goes among its words.
 * @param {Suggestion} suggestion
 * @returns {Record<string, string>}
 */
export function changesOf({ type, name, filters }) {
  if (filters.town) return { ...filters, label: name };
  const isSecond = (type === 'tag' || type === 'person') && searchFilters()[type];
  return isSecond ? { q: `${filters.q} ${name}`.trim() } : filters;
}

/**
 * The focus stays in the search box, which names the active option.
 * @param {{ items: Suggestion[], active: number, onChoose: (item: Suggestion) => void }} props
 */
export function SuggestionList({ items, active, onChoose }) {
  useEffect(() => {
    document.getElementById(optionId(active))?.scrollIntoView({ block: 'nearest' });
  }, [active]);
  return html`
    <ul class="suggestions" id=${LIST_ID} role="listbox" aria-label="Suggestions"
      onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
      ${items.map((item, position) => {
        const [icon, word] = TYPES[item.type];
        return html`
          <li id=${optionId(position)} role="option" aria-selected=${position === active}
            onClick=${() => onChoose(item)}>
            <${Icon} name=${icon} />
            <span><bdi>${item.name}</bdi> <small>${item.detail ?? word}</small></span>
            ${item.count && html` <small>${countOf(item.count, 'photo')}</small>`}
          </li>
        `;
      })}
    </ul>
  `;
}
