// Keyboard shortcuts.

import { useWindowEvent } from './hooks.js';

const TAKES_KEYS = 'input, textarea, select, video, [role="slider"], [role="menu"], .popup[open]';

/**
 * "Escape", "f" or "Ctrl+a". Command counts as Ctrl.
 * @param {KeyboardEvent} event
 */
const nameOf = ({ key, ctrlKey, metaKey, altKey }) =>
  `${ctrlKey || metaKey ? 'Ctrl+' : ''}${altKey ? 'Alt+' : ''}${key?.length === 1 ? key.toLowerCase() : key}`;

/**
 * Runs a shortcut, unless the person is typing or a dialog is in front of its owner.
 * @param {Record<string, false | undefined | ((event: KeyboardEvent) => unknown)>} shortcuts
 * @param {{ current: Element | null }} [owner] Absent for the page itself.
 */
export function useShortcuts(shortcuts, owner) {
  useWindowEvent('keydown', (event) => {
    const run = shortcuts[nameOf(event)];
    const front = [...document.querySelectorAll('dialog[open]')].at(-1);
    if (
      !run ||
      event.defaultPrevented ||
      front !== (owner?.current?.closest('dialog') ?? undefined)
    )
      return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    run(event);
  });
}
