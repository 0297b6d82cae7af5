// The card of the Account page that shows how much of the quota is used.
import { countOf, formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Card } from '../ui/parts.js';
import { Failure, Loading } from '../ui/rows.js';

/**
 * @typedef {object} Usage
 * @property {number} usedBytes
 * @property {number | null} quotaBytes
 * @property {number} photoCount
 */

const NEARLY_FULL = 0.9;

/** @param {Usage} usage */
function Figures({ usedBytes, quotaBytes, photoCount }) {
  const hasQuota = quotaBytes !== null;
  const isNearlyFull = hasQuota && usedBytes >= quotaBytes * NEARLY_FULL;
  return html`
    <p class="storage-used">
      <strong>${formatSize(usedBytes)}</strong>
      ${hasQuota ? ` of ${formatSize(quotaBytes)} used` : ' used, with no quota'}
    </p>
    ${
      hasQuota &&
      html`<progress class=${isNearlyFull ? 'bar full' : 'bar'} aria-label="Storage used"
        max=${quotaBytes || 1} value=${usedBytes} />`
    }
    <small>
      ${countOf(photoCount, 'photo')}. Earlier versions and <a href="/app/trash">the trash</a> count too.
      ${isNearlyFull && ' To make room, empty the trash or ask an admin for a larger quota.'}
    </small>
  `;
}

/** @param {{ account: Usage | null, error: string }} props */
export function Storage({ account, error }) {
  return html`
    <${Card} title="Storage">
      ${account ? html`<${Figures} ...${account} />` : !error && html`<${Loading} />`}
      <${Failure} text=${error} />
    <//>
  `;
}
