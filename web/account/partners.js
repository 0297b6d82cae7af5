// The card of the Account page that shares the whole library with other accounts.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { attempt } from '../state/toasts.js';
import { Check } from '../ui/dialog.js';
import { Ask, Card } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @typedef {{ name: string, seesYours?: boolean, sharesTheirs?: boolean, inTimeline?: boolean }} Partner */

/** @param {{ partner: Partner, onChange: () => Promise<unknown> }} props */
function PartnerRow({ partner: { name, seesYours, sharesTheirs, inTimeline }, onChange }) {
  const path = `/account/partners/${encodeURIComponent(name)}`;
  /** @type {(method: string, body?: object) => Promise<unknown>} */
  const send = (method, body) => call(method, path, body).finally(onChange);
  // A refresh during the save would otherwise put the old tick back.
  const [unsaved, setUnsaved] = useState(/** @type {boolean | null} */ (null));
  /** @param {{ target: HTMLInputElement }} event */
  async function choose({ target: { checked } }) {
    setUnsaved(checked);
    await attempt(() => send('PATCH', { inTimeline: checked }));
    setUnsaved(null);
  }

  return html`
    <li>
      <div>
        <strong>${name}</strong>
        <small>${seesYours ? 'Sees your library.' : 'Does not see your library.'}${sharesTheirs && ' Shares theirs with you.'}</small>
        ${sharesTheirs && html`<${Check} label="Show ${name}’s photos among mine" checked=${unsaved ?? inTimeline} onChange=${choose} />`}
      </div>
      <div class="actions">
        ${sharesTheirs && html`<a class="button small" href="/app/library/${name}">Their library</a>`}
        ${
          seesYours
            ? html`<${Ask} key="stop" label="Stop sharing" title="Stop sharing with ${name}?" tone="danger" onSubmit=${() => send('DELETE')}>
                <p>Albums that you have shared stay shared.</p>
              <//>`
            : html`<${Ask} key="share" label="Share library" title="Share your library with ${name}?" onSubmit=${() => send('PUT')}>
                <p>${name} can see and download all your photos, with their places, and all that you
                  add later. Your trash and your archive stay private.</p>
              <//>`
        }
      </div>
    </li>
  `;
}

export function Partners() {
  const members = useListing('/members?limit=1000');
  const partners = useListing('/account/partners');

  /** @param {Partner} member */
  const draw = (
    member,
  ) => html`<${PartnerRow} key=${member.name} onChange=${() => partners.reload()}
    partner=${partners.items?.find(({ name }) => name === member.name) ?? member} />`;

  return html`
    <${Card} title="Partners" about="A partner sees your whole library, and cannot change it.">
      <${Rows} listing=${partners.items ? members : partners} draw=${draw} empty="Nobody else has an account here." />
    <//>
  `;
}
