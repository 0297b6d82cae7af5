// The search field in the top bar.
import { countOf } from '../lib/format.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { router } from '../state/router.js';
import { Icon } from '../ui/icon.js';
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';
import { changeSearch, searchFilters } from './address.js';
import { changesOf, LIST_ID, optionId, SuggestionList, useSuggestions } from './suggestions.js';

/** @import { Suggestion } from './suggestions.js' */

const TYPING_PAUSE_MS = 300;
const NONE = -1;

/** Searches as the person types, and suggests filters for the last words. */
export function SearchBox() {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const timer = useRef(0);
  const [typed, setTyped] = useState(''); // empty while nothing is to be suggested
  const [active, setActive] = useState(NONE);
  const { items, isCurrent } = useSuggestions(typed);
  useChanges(router);
  useShortcuts({ '/': () => input.current?.select() });
  const searched = searchFilters().q ?? '';
  const text = () => input.current?.value.trim() ?? '';

  /** @param {string} words */
  function suggestFor(words) {
    setTyped(words);
    setActive(NONE);
  }

  useLayoutEffect(() => {
    const box = /** @type {HTMLInputElement} */ (input.current);
    if (box === document.activeElement && !router.isReturning) return;
    clearTimeout(timer.current);
    box.value = searched;
    suggestFor('');
  }, [searched, router.path]);

  /** @param {Record<string, string>} changes */
  function search(changes) {
    clearTimeout(timer.current);
    changeSearch(changes);
    scrollTo(0, 0);
  }

  function onInput() {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => search({ q: text() }), TYPING_PAUSE_MS);
    suggestFor(text());
  }

  /** @param {Suggestion} [suggestion] */
  function finish(suggestion) {
    const box = /** @type {HTMLInputElement} */ (input.current);
    const changes = suggestion ? changesOf(suggestion) : { q: text() };
    if (suggestion) box.value = changes.q;
    suggestFor('');
    search(changes);
    if (matchMedia('(hover: none)').matches) box.blur(); // which puts the keyboard away
  }

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    finish(items[active]);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: items.length }[event.key];
    if (event.isComposing) return;
    if (event.key === 'Escape' && items.length > 0) suggestFor('');
    else if (step === undefined) return;
    else if (!typed) suggestFor(text());
    else if (isCurrent) setActive(((active + 1 + step) % (items.length + 1)) - 1);
    event.preventDefault();
  }

  const isOpen = items.length > 0;
  return html`
    <form class="search-box" role="search" onSubmit=${submit}>
      <${Icon} name="search" />
      <input type="search" ref=${input} aria-label="Search" placeholder="Search" maxlength="200"
        autocomplete="off" enterkeyhint="search" aria-autocomplete="list" aria-haspopup="listbox"
        aria-controls=${isOpen ? LIST_ID : undefined}
        aria-activedescendant=${items[active] && optionId(active)}
        onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${() => suggestFor('')} />
      ${isOpen && html`<${SuggestionList} items=${items} active=${active} onChoose=${finish} />`}
      <span class="unseen" aria-live="polite">
        ${isOpen && `${countOf(items.length, 'suggestion')}. Use the arrow keys to choose.`}
      </span>
    </form>
  `;
}
