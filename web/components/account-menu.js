import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useEffect, useRef } from '../vendor/hooks.js';

/** @import { Session } from '../state/session.js' */

/** @param {{ session: Session }} props */
export function AccountMenu({ session }) {
  const menu = useRef(/** @type {HTMLDetailsElement | null} */ (null));
  const { run, error } = useAction();
  const name = session.data?.user?.username ?? '';

  useEffect(() => {
    /** @param {Event} event */
    const closeIfOutside = ({ target }) => {
      if (menu.current && !menu.current.contains(/** @type {Node} */ (target))) {
        menu.current.open = false;
      }
    };
    addEventListener('pointerdown', closeIfOutside);
    return () => removeEventListener('pointerdown', closeIfOutside);
  }, []);

  /** @param {KeyboardEvent & { currentTarget: HTMLDetailsElement }} event */
  function closeOnEscape({ key, currentTarget }) {
    if (key !== 'Escape') return;
    currentTarget.open = false;
    currentTarget.querySelector('summary')?.focus();
  }

  return html`
    <details class="account" ref=${menu} onKeyDown=${closeOnEscape}>
      <summary aria-label="Account" title=${name}>${name.charAt(0)}</summary>
      <div class="account-menu">
        <p><small>Signed in as</small><strong>${name}</strong></p>
        ${error && html`<p class="form-error" role="alert">${error}</p>`}
        <button type="button" class="button" onClick=${() => run(() => session.signOut())}>
          Sign out
        </button>
      </div>
    </details>
  `;
}
