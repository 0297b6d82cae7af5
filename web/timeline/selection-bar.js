// The bar of actions for the selected photos.
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { attempt } from '../state/toasts.js';
import { ActionButtons } from '../ui/action-buttons.js';
import { IconButton } from '../ui/icon-button.js';
import { useLayoutEffect } from '../vendor/hooks.js';

/** @import { Selection } from './selection.js' */
/** @import { Action } from '../ui/action-buttons.js' */

/**
 * Lies over the top bar while photos are selected.
 * @param {{ selection: Selection, actions: Action[] }} props
 */
export function SelectionBar({ selection, actions }) {
  const clear = () => selection.clear();
  const all = {
    label: 'Select all',
    icon: 'check',
    onClick: () => attempt(() => selection.addAll()),
  };
  useShortcuts({ Escape: clear });
  useLayoutEffect(() => {
    document.body.classList.add('is-selecting');
    return () => document.body.classList.remove('is-selecting');
  }, []);

  return html`
    <section class="selection-bar" aria-label="Selection">
      <${IconButton} icon="close" label="Clear selection" onClick=${clear} />
      <p role="status">${selection.size.toLocaleString()}<span> selected</span></p>
      <${ActionButtons} actions=${actions} photos=${selection.photos} more=${[all]} onDone=${clear} />
    </section>
  `;
}
