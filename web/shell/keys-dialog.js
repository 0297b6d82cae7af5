// The dialog that lists the keyboard shortcuts.
import { html } from '../lib/html.js';
import { Dialog } from '../ui/dialog.js';

const KEYS = {
  Everywhere: [
    ['/', 'Search'],
    ['Ctrl Z', 'Undo an edit, or a move to the trash'],
    ['?', 'Show these shortcuts'],
  ],
  'On a photo': [
    ['← → ↑ ↓', 'Move; with Shift, select on the way'],
    ['Enter', 'Open'],
    ['X', 'Select'],
    ['D', 'Select its day'],
    ['Ctrl A', 'Select all'],
    ['E', 'Edit the selection'],
  ],
  'With a selection, or in the viewer': [
    ['F', 'Favourite'],
    ['A', 'Add to an album'],
    ['Delete', 'Move to the trash'],
    ['R', 'Restore from the trash'],
    ['Esc', 'Close'],
  ],
  'In the viewer': [
    ['← →', 'Previous and next'],
    ['Z', 'Zoom'],
    ['[ ]', 'Rotate left and right'],
    ['I', 'Details'],
    ['S', 'Slideshow'],
  ],
};

/** @param {string[]} shortcut */
const draw = ([keys, effect]) =>
  html`<div><dt>${effect}</dt><dd>${keys.split(' ').map((key) => html`<kbd>${key}</kbd>`)}</dd></div>`;

/** @param {{ onClose: () => void }} props */
export function KeysDialog({ onClose }) {
  return html`
    <${Dialog} title="Keyboard shortcuts" onClose=${onClose}>
      ${Object.entries(KEYS).map(
        ([where, shortcuts]) => html`<h3>${where}</h3><dl class="keys">${shortcuts.map(draw)}</dl>`,
      )}
    <//>
  `;
}
