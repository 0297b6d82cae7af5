import { html } from '../lib/html.js';
import { useEffect, useRef } from '../vendor/hooks.js';

/** @import { Library } from '../state/library.js' */

/**
 * The end of the timeline: it lists another page well before it scrolls into view.
 * @param {{ library: Library }} props
 */
export function NextPage({ library }) {
  const { complete, loading, error } = library;
  const end = useRef(/** @type {HTMLElement | null} */ (null));

  useEffect(() => {
    if (!end.current || loading) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && library.loadMore(),
      { rootMargin: '150% 0px' },
    );
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [library, loading]);

  if (complete) return null;
  if (!error) {
    return html`<div class="next-page" ref=${end} role="status" aria-label="Loading photos">
      <span class="spinner" />
    </div>`;
  }
  return html`
    <section class="notice">
      <h2>Photos could not be loaded</h2>
      <p role="alert">${error}</p>
      <button type="button" class="button" onClick=${() => library.loadMore()}>Try again</button>
    </section>
  `;
}
