// The lines of a photo's history, for the viewer and the admin page.
import { formatMoment, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';

/** @import { Step } from '../api/types.js' */

/**
 * What happened to a photo, oldest first.
 * @param {{ steps: Step[], hasVersions: boolean }} props
 */
export function HistorySteps({ steps, hasVersions }) {
  /** @param {Step} step */
  const draw = ({ at, version, what, detail, actor }) => html`
    <li class="history-step">
      <strong>${inWords(what)}</strong>
      ${detail && html`<p>${detail}</p>`}
      <small>${formatMoment(at)} · ${actor}${hasVersions && ` · version ${version}`}</small>
    </li>
  `;
  return html`<ol class="history">${steps.map(draw)}</ol>`;
}
