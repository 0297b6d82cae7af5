// The rows about backups and faults in the admin page's Pipeline section.
import { formatMoment } from '../lib/format.js';
import { html } from '../lib/html.js';
import { tag } from '../ui/parts.js';

/** @import { Status } from './types.js' */

const HAVE_OWN_ROWS = ['backup_failed', 'replica_failed'];

/** @param {{ status: Status }} props */
export function BackupRow({ status: { backup, warnings } }) {
  const hasFailed = warnings.some(({ code }) => code === 'backup_failed');
  const verdict = backup.lastGoodAt ? tag('Made', 'good') : tag('None yet', 'warn');
  const none = backup.scheduled ? 'No backup has ended well yet' : 'backup_dir is not set';
  return html`
    <li><div>
      <strong>Backup${hasFailed ? tag('Not backed up', 'bad') : verdict}</strong>
      <small>${backup.lastGoodAt ? `Last good backup: ${formatMoment(backup.lastGoodAt)}` : none}</small>
    </div></li>
  `;
}

/** @param {{ status: Status }} props */
export function FaultsRow({ status: { warnings } }) {
  const isFaulty = warnings.some(({ fault, code }) => fault && !HAVE_OWN_ROWS.includes(code));
  return html`
    <li><div>
      <strong>Library${isFaulty ? tag('Has faults', 'bad') : tag('No known fault', 'good')}</strong>
      <small>${isFaulty ? 'The top of this page says what to do' : 'Its database and its stored files'}</small>
    </div></li>
  `;
}
