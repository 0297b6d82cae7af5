// One reported problem and its replies, with a button that closes or reopens it.
import { call } from '../api/client.js';
import { formatMoment } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Failure } from './rows.js';

/** @import { Issue } from '../api/types.js' */

/** @param {{ issue: Issue, onChange: (issue: Issue) => void, children?: unknown }} props */
export function IssueRow({ issue, onChange, children }) {
  const { run, busy, error } = useAction();
  const isOpen = issue.status === 'open';
  const status = isOpen ? 'closed' : 'open';
  const toggle = async () =>
    onChange((await call('PATCH', `/issues/${issue.id}`, { status })).data);

  return html`
    <li>
      <div>
        <strong>
          <bdi>${issue.title}</bdi> <span class="tag ${isOpen ? 'good' : ''}">${isOpen ? 'Open' : 'Closed'}</span>
        </strong>
        <p class="written" dir="auto">${issue.description}</p>
        <small>${issue.reporter} · ${formatMoment(issue.createdAt)}</small>
        ${issue.replies.map(
          ({ author, text, createdAt }) => html`
            <div class="reply">
              <p class="written" dir="auto">${text}</p>
              <small>${author} · ${formatMoment(createdAt)}</small>
            </div>`,
        )}
        <${Failure} text=${error} />
      </div>
      <div class="actions">
        ${children}
        <button type="button" class="button small" aria-disabled=${busy} onClick=${() => run(toggle)}>
          ${isOpen ? 'Close issue' : 'Reopen'}
        </button>
      </div>
    </li>
  `;
}
