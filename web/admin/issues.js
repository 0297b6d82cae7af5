// The admin page's section for the problems that members have reported.
import { useAnswer } from '../lib/answer.js';
import { html } from '../lib/html.js';
import { IssueRow } from '../ui/issue-row.js';
import { Card } from '../ui/parts.js';
import { Failure, Rows, useListing } from '../ui/rows.js';
import { historyLink } from './parts.js';

/** @import { Issue } from '../api/types.js' */
/** @import { SectionProps } from './types.js' */

/** @type {(issue: Issue, onChange: (changed: Issue) => void) => unknown} */
const row = (issue, onChange) => html`
  <${IssueRow} key=${issue.id} issue=${issue} onChange=${onChange}>${historyLink(issue.photoId)}<//>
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

function AllIssues() {
  const listing = useListing('/issues?limit=25');
  /** @param {Issue} issue */
  const draw = (issue) => row(issue, (changed) => listing.replace(issue, changed));
  return html`
    <${Card} title="Issues" about="What people have reported, newest first.">
      <${Rows} listing=${listing} draw=${draw} empty="Nobody has reported a problem." />
    <//>
  `;
}

/** @param {SectionProps} props */
export const Issues = ({ subject }) =>
  subject ? html`<${OneIssue} key=${subject} id=${subject} />` : html`<${AllIssues} />`;
