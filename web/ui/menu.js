// A drop-down menu that works with the keyboard.
import { useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';
import { Icon } from './icon.js';
import { IconButton } from './icon-button.js';

/** @import { IconName } from './icon.js' */
/** @typedef {{ label: string, icon?: IconName, danger?: boolean, onClick: () => unknown }} Item */

/** @param {{ label: string, items: (Item | false | null | undefined | '')[] }} props */
export function Menu({ label, items }) {
  const menu = useRef(/** @type {HTMLElement | null} */ (null));
  const [isOpen, setOpen] = useState(false);
  const buttons = () => [...(menu.current?.querySelectorAll('button') ?? [])];

  /** @param {Event} event */
  const closeIfOutside = ({ target }) => {
    if (!(target instanceof Node && menu.current?.contains(target))) setOpen(false);
  };
  useWindowEvent('pointerdown', closeIfOutside);
  useWindowEvent('focusin', closeIfOutside);
  useLayoutEffect(() => {
    if (isOpen) buttons()[1]?.focus();
  }, [isOpen]);

  function close() {
    buttons()[0].focus();
    setOpen(false);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const choices = buttons().slice(1);
    const now = choices.findIndex((choice) => choice.matches(':focus'));
    const next = { ArrowDown: now + 1, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) choices.at(next % choices.length)?.focus();
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
  }

  /** @param {Item} item */
  function draw({ label, icon, danger, onClick }) {
    const choose = () => {
      close();
      onClick();
    };
    return html`<button type="button" role="menuitem" tabindex="-1" class=${danger ? 'danger' : null}
      onClick=${choose}>${icon && html`<${Icon} name=${icon} />`}${label}</button>`;
  }

  return html`
    <div class="menu" ref=${menu}>
      <${IconButton} icon="more" label=${label} aria-haspopup="menu" aria-expanded=${isOpen}
        onClick=${() => setOpen(!isOpen)} />
      ${
        isOpen &&
        html`<div role="menu" aria-label=${label} onKeyDown=${onKeyDown}>
          ${items.map((item) => item && draw(item))}
        </div>`
      }
    </div>
  `;
}
