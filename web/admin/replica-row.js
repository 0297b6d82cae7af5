// The row about the off-site copy in the admin page's Pipeline section.
import { formatMoment, formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { tag } from '../ui/parts.js';

/** @import { Status } from './types.js' */

/** @type {(replica: NonNullable<Status['replica']>, codes: string[]) => unknown} */
function verdictOf({ enabled, waiting, snapshotAt }, codes) {
  if (!enabled) return null;
  if (codes.includes('replica_failed')) return tag('Failing', 'bad');
  if (codes.includes('replica_behind')) return tag('Behind', 'warn');
  return waiting > 0 || !snapshotAt ? tag('Copying', 'warn') : tag('Up to date', 'good');
}

/** @param {NonNullable<Status['replica']>} replica */
function describe({ enabled, waiting, waitingBytes, lagSeconds, snapshotAt }) {
  if (!enabled) return 's3_url is not set';
  const snapshot = snapshotAt ? `Last snapshot: ${formatMoment(snapshotAt)}` : 'No snapshot yet';
  if (waiting === 0) return snapshot;
  const files = waiting === 1 ? '1 file waits' : `${waiting.toLocaleString()} files wait`;
  const minutes = Math.max(Math.ceil(lagSeconds / 60), 1).toLocaleString();
  return `${files} (${formatSize(waitingBytes)}), for up to ${minutes} min · ${snapshot}`;
}

/** @param {{ status: Status }} props */
export function ReplicaRow({ status: { replica, warnings } }) {
  if (!replica) return null;
  const codes = warnings.map(({ code }) => code);
  return html`
    <li><div>
      <strong>Off-site copy${verdictOf(replica, codes)}</strong>
      <small>${describe(replica)}</small>
    </div></li>
  `;
}
