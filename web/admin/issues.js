// The admin page's section for the problems that members have reported.
import { call } from '../api/client.js';
import { useAnswer } from '../lib/answer.js';
import { loadDraft, saveDraft } from '../lib/drafts.js';
import { html } from '../lib/html.js';
import { Field } from '../ui/dialog.js';
import { IssueRow } from '../ui/issue-row.js';
import { Ask, Card } from '../ui/parts.js';
import { Failure, Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { historyLink } from './parts.js';

/** @import { Issue } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */
/** @import { SectionProps } from './types.js' */

/** @param {{ draftName: string }} props */
function ReplyField({ draftName }) {
  const [draft] = useState(() => loadDraft(draftName));
  /** @param {{ currentTarget: HTMLTextAreaElement }} event */
  const keep = ({ currentTarget }) => saveDraft(draftName, currentTarget.value || null);
  return html`<${Field} label="Your reply" name="text" tag="textarea" rows="4" required
    maxlength="6000" defaultValue=${draft} onInput=${keep} />`;
}

/** @param {{ issue: Issue, onChange: (changed: Issue) => void }} props */
function Reply({ issue, onChange }) {
  const draftName = `reply ${issue.id}`;

  /** @param {Fields} fields */
  async function send({ text }) {
    const { data } = await call('POST', `/admin/issues/${issue.id}/replies`, { text });
    saveDraft(draftName, null);
    onChange(data);
  }

  return html`
    <${Ask} label="Reply" title="Reply to ${issue.reporter}" action="Send reply" onSubmit=${send}>
      <p class="note"><bdi>${issue.title}</bdi></p>
      <${ReplyField} draftName=${draftName} />
    <//>
  `;
}

/** @type {(issue: Issue, onChange: (changed: Issue) => void) => unknown} */
const row = (issue, onChange) => html`
  <${IssueRow} key=${issue.id} issue=${issue} onChange=${onChange}>
    ${historyLink(issue.photoId)}<${Reply} issue=${issue} onChange=${onChange} />
  <//>
`;

/** @param {{ id: string }} props */
function OneIssue({ id }) {
  const { data, setData, error } = useAnswer(`/issues/${id}`);
  return html`
    <${Card} title="Issue" actions=${html`<a class="button small" href="#issues">All issues</a>`}>
      <${Failure} text=${error} />
      ${data && html`<ul class="rows">${row(data, setData)}</ul>`}
    <//>
  `;
}

/** @param {{ onlyOpen: boolean }} props */
function AllIssues({ onlyOpen }) {
  const listing = useListing(`/issues?limit=25&status=${onlyOpen ? 'open' : ''}`);
  /** @param {Issue} issue */
  const draw = (issue) => row(issue, () => listing.reload());
  return html`
    <${Card} title="Issues" about="What people have reported, newest first.">
      <nav class="filters" aria-label="Statuses">
        <a href="#issues" aria-current=${onlyOpen ? null : 'true'}>All</a>
        <a href="#issues/open" aria-current=${onlyOpen ? 'true' : null}>Open</a>
      </nav>
      <${Rows} listing=${listing} draw=${draw}
        empty=${onlyOpen ? 'No issue is open.' : 'Nobody has reported a problem.'} />
    <//>
  `;
}

/** @param {SectionProps} props */
export const Issues = ({ subject }) =>
  subject && subject !== 'open'
    ? html`<${OneIssue} key=${subject} id=${subject} />`
    : html`<${AllIssues} onlyOpen=${subject === 'open'} />`;
