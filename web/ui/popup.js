// A panel that opens from the top bar.
import { useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { useEffect, useRef, useState } from '../vendor/hooks.js';

/**
 * A button in the top bar and its panel, whose contents exist only while it is open.
 * @param {{ name: string, label: string, face: unknown, children: unknown }} props
 */
export function Popup({ name, label, face, children }) {
  const popup = useRef(/** @type {HTMLDetailsElement | null} */ (null));
  const [isOpen, setOpen] = useState(false);

  /** @param {Event} event */
  const closeIfOutside = ({ target }) => {
    if (!(target instanceof Node && popup.current?.contains(target))) setOpen(false);
  };
  useWindowEvent('pointerdown', closeIfOutside);
  useWindowEvent('focusin', closeIfOutside);
  useWindowEvent('hashchange', closeIfOutside);
  useEffect(() => router.subscribe(() => setOpen(false)), []);

  /** @param {KeyboardEvent} event */
  function closeOnEscape({ key }) {
    if (key !== 'Escape') return;
    setOpen(false);
    popup.current?.querySelector('summary')?.focus();
  }

  /** @param {Event} event */
  function toggle(event) {
    event.preventDefault();
    setOpen(!isOpen);
  }

  return html`
    <details class="popup ${name}" ref=${popup} open=${isOpen} onKeyDown=${closeOnEscape}>
      <summary aria-label=${label} title=${label} onClick=${toggle}>${face}</summary>
      ${isOpen && html`<div class="popup-panel">${children}</div>`}
    </details>
  `;
}
