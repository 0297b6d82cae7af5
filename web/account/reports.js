// The card of the Account page that lists a member's reports, with the admins' replies.
import { html } from '../lib/html.js';
import { IssueRow } from '../ui/issue-row.js';
import { Card } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';

/** @import { Issue } from '../api/types.js' */

/** @param {HTMLElement | null} element A notification links to it, but it appears after the load. */
const showIfLinked = (element) => location.hash === '#reports' && element?.scrollIntoView();

export function Reports() {
  const listing = useListing('/issues?limit=10');
  if (!listing.items?.length && !listing.error) return null;

  /** @param {Issue} issue */
  const draw = (issue) => html`<${IssueRow} key=${issue.id} issue=${issue}
    onChange=${(/** @type {Issue} */ changed) => listing.replace(changed)} />`;
  return html`
    <div id="reports" ref=${showIfLinked}>
      <${Card} title="Your reports" about="With the admins’ replies.">
        <${Rows} listing=${listing} draw=${draw} empty="" />
      <//>
    </div>
  `;
}
