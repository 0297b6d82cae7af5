// The admin page's section that shows the audit trail.
import { formatMoment } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Card } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { named } from './parts.js';

/** @import { AuditEntry } from './types.js' */

/** @param {AuditEntry} entry */
const draw = ({ at, actor, action, subject, about, reason }) => html`
  <li>
    <div>
      <p><b>${action}</b> ${named(about) ?? html`<bdi>${subject}</bdi>`}</p>
      ${reason && html`<p class="written" dir="auto">${reason}</p>`}
    </div>
    <small>${actor} · ${formatMoment(at)}</small>
  </li>
`;

export function Audit() {
  const listing = useListing('/admin/audit?limit=25');
  return html`
    <${Card} title="Audit trail" about="Who did what, when and why; newest first.">
      <${Rows} listing=${listing} draw=${draw} empty="Nothing has been recorded." />
    <//>
  `;
}
