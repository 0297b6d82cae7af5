// The search field in the top bar.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { router } from '../state/router.js';
import { Icon } from '../ui/icon.js';
import { useLayoutEffect, useRef } from '../vendor/hooks.js';

export const SEARCH_PATH = '/app/search';
const TYPING_PAUSE_MS = 300;

/** Searches as the person types. A whole search makes one entry in the browser's history. */
export function SearchBox() {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const timer = useRef(0);
  useChanges(router);
  useShortcuts({ '/': () => input.current?.select() });
  const searched = router.path === SEARCH_PATH ? (router.query.get('q') ?? '') : '';

  useLayoutEffect(() => {
    const box = /** @type {HTMLInputElement} */ (input.current);
    if (box === document.activeElement && !router.isReturning) return;
    clearTimeout(timer.current);
    box.value = searched;
  }, [searched, router.path]);

  function search() {
    clearTimeout(timer.current);
    const q = input.current?.value.trim() ?? '';
    if (router.path !== SEARCH_PATH) router.go(SEARCH_PATH);
    router.go(router.addressWith({ q }), { replace: true });
    scrollTo(0, 0);
  }

  function searchSoon() {
    clearTimeout(timer.current);
    timer.current = setTimeout(search, TYPING_PAUSE_MS);
  }

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    search();
    if (matchMedia('(hover: none)').matches) input.current?.blur(); // which puts the keyboard away
  }

  return html`
    <form class="search-box" role="search" onSubmit=${submit}>
      <${Icon} name="search" />
      <input type="search" ref=${input} aria-label="Search" placeholder="Search" maxlength="200"
        autocomplete="off" enterkeyhint="search" onInput=${searchSoon} />
    </form>
  `;
}
