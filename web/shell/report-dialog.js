// The dialog in which a member reports a problem to the admins.
import { call, randomKey } from '../api/client.js';
import { html } from '../lib/html.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { IssueRow } from '../ui/issue-row.js';
import { Rows, useListing } from '../ui/rows.js';
import { useRef, useState } from '../vendor/hooks.js';

/** @import { Issue, Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

/** @param {HTMLElement | null} element */
const focus = (element) => element?.focus();

/** @param {{ revision: unknown }} props */
function OwnIssues({ revision }) {
  const listing = useListing('/issues?limit=10', revision);
  /** @param {Issue} issue */
  const draw = (issue) => html`<${IssueRow} key=${issue.id} issue=${issue}
    onChange=${(/** @type {Issue} */ changed) => listing.replace(issue, changed)} />`;

  return html`
    <h3>Your reports</h3>
    <${Rows} listing=${listing} draw=${draw} empty="You have reported nothing." />
  `;
}

/** @param {{ photo?: Photo, isAdmin?: boolean, onClose: () => void }} props */
export function ReportDialog({ photo, isAdmin, onClose }) {
  const [isSent, setSent] = useState(false);
  const attempt = useRef({ text: '', key: '' });

  /**
   * The same text keeps its Idempotency-Key, so a retry after a lost answer files no second issue.
   * @param {Fields} fields
   */
  async function send(fields) {
    const text = JSON.stringify(fields);
    if (text !== attempt.current.text) attempt.current = { text, key: randomKey() };
    const headers = { 'Idempotency-Key': attempt.current.key };
    await call('POST', '/issues', { ...fields, photoId: photo?.id }, headers);
    setSent(true);
  }

  const form = html`
    <${Form} action="Send report" onSubmit=${send}>
      ${photo && html`<p class="note">Attached: <bdi>${photo.filename}</bdi></p>`}
      <${Field} label="Title" name="title" required maxlength="160" />
      <${Field} label="What happened?" name="description" tag="textarea" rows="4" required
        maxlength="6000" hint="This goes to the admins of this server." />
    <//>
  `;
  const thanks = html`
    <p class="note" role="status">Thank you. Your report has been sent.</p>
    <button type="button" class="button" ref=${focus} onClick=${onClose}>Done</button>
  `;

  return html`
    <${Dialog} title="Report a problem" onClose=${onClose}>
      ${isSent ? thanks : form}
      ${isAdmin && html`<a href="/admin#issues" onClick=${onClose}>See all issues</a>`}
      ${!isAdmin && !photo && html`<${OwnIssues} revision=${isSent} />`}
    <//>
  `;
}
