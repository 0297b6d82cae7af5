import { useWidth } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { justify } from '../lib/justify.js';
import { useRef } from '../vendor/hooks.js';

/** @import { Box, Shape } from '../lib/justify.js' */
/** @import { ComponentChildren } from '../vendor/preact.js' */
/** @typedef {Shape & { key: string, draw: (box: Box) => ComponentChildren }} Cell */

/**
 * Every tile has its place before its picture loads, and keeps its element when rows change.
 * @param {{ cells: Cell[] }} props
 */
export function Grid({ cells }) {
  const list = useRef(null);
  const width = useWidth(list);
  const placed = width > 0 ? cells : [];
  const { boxes, height } = justify(placed, width);

  return html`
    <ul class="grid" ref=${list} style=${{ height }}>
      ${placed.map(
        ({ key, label, draw }, index) => html`
          <li key=${key} style=${boxes[index]}>
            ${label && html`<h3 class="grid-label">${label}</h3>`}
            ${draw(boxes[index])}
          </li>
        `,
      )}
    </ul>
  `;
}
