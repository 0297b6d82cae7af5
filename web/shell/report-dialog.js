// The dialog in which a member reports a problem to the admins.
import { call } from '../api/client.js';
import { loadDraft, saveDraft } from '../lib/drafts.js';
import { html } from '../lib/html.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { IssueRow } from '../ui/issue-row.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @import { Issue, Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

/** @param {HTMLElement | null} element */
const focus = (element) => element?.focus();

/** @param {{ revision: unknown }} props */
function OwnIssues({ revision }) {
  const listing = useListing('/issues?limit=10', revision);
  /** @param {Issue} issue */
  const draw = (issue) => html`<${IssueRow} key=${issue.id} issue=${issue}
    onChange=${(/** @type {Issue} */ changed) => listing.replace(changed)} />`;

  return html`
    <h3>Your reports</h3>
    <${Rows} listing=${listing} draw=${draw} empty="You have reported nothing." />
  `;
}

/** @param {{ photo?: Photo, isAdmin?: boolean, onClose: () => void }} props */
export function ReportDialog({ photo, isAdmin, onClose }) {
  const [isSent, setSent] = useState(false);
  const draftName = `report ${photo?.id ?? ''}`;
  const [draft] = useState(() => loadDraft(draftName));

  /** @param {{ currentTarget: HTMLInputElement }} event */
  function keep({ currentTarget: { form } }) {
    const fields = Object.fromEntries(new FormData(form ?? undefined));
    saveDraft(draftName, Object.values(fields).some(Boolean) ? fields : null);
  }

  /** @param {Fields} fields */
  async function send(fields) {
    await call('POST', '/issues', { ...fields, photoId: photo?.id });
    saveDraft(draftName, null);
    setSent(true);
  }

  const form = html`
    <${Form} action="Send report" onSubmit=${send}>
      ${photo && html`<p class="note">Attached: <bdi>${photo.filename}</bdi></p>`}
      <${Field} label="Title" name="title" required maxlength="160" defaultValue=${draft?.title}
        onInput=${keep} />
      <${Field} label="What happened?" name="description" tag="textarea" rows="4" required
        maxlength="6000" defaultValue=${draft?.description} onInput=${keep}
        hint="This goes to the admins of this server." />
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
