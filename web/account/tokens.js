// The card of the Account page that creates and revokes API tokens.
import { call } from '../api/client.js';
import { createWithSecret } from '../api/secrets.js';
import { formatDate } from '../lib/format.js';
import { html } from '../lib/html.js';
import { CopyField } from '../ui/copy-field.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @typedef {{ id: string, name: string, scope: string, createdAt: string }} Token */

const UPLOADING = {
  trying: 'Upload a photo with it',
  path: '/photos/upload/',
  flag: '-T photo.jpg ',
};

/** @type {Record<string, { may: string, forAdmins?: true, trying: string, path: string, flag?: string }>} */
const SCOPES = {
  upload: { may: 'Upload only', ...UPLOADING },
  read: { may: 'Read only', trying: 'List your photos with it', path: '/photos' },
  write: { may: 'Read, upload and change', ...UPLOADING },
  metrics: { may: 'Read metrics', forAdmins: true, trying: 'Read them', path: '/metrics' },
  admin: { may: 'Administer', forAdmins: true, trying: 'Try it', path: '/admin/status' },
};

/** @param {{ token: string, scope: string, onClose: () => void }} props */
function Secret({ token, scope, onClose }) {
  const { trying, path, flag = '' } = SCOPES[scope];
  const curl = `curl -H "Authorization: Bearer ${token}" ${flag}"${location.origin}${path}"`;
  return html`
    <${Dialog} title="Your new token" onClose=${onClose}>
      <p>Copy it now: it is shown only once. Keep it as you would a password.</p>
      <${CopyField} label="Token" text=${token} />
      <${CopyField} label=${trying} text=${curl} />
      <button type="button" class="button primary" onClick=${onClose}>Done</button>
    <//>
  `;
}

/** @param {{ isAdmin?: boolean, onMade: () => void, onClose: () => void }} props */
function NewToken({ isAdmin, onMade, onClose }) {
  const [made, setMade] = useState(null);

  /** @param {Fields} fields */
  async function create(fields) {
    setMade(await createWithSecret('/tokens', fields, 'token'));
    onMade();
  }

  if (made) return html`<${Secret} ...${made} onClose=${onClose} />`;
  return html`
    <${Dialog} title="New token" onClose=${onClose}>
      <${Form} action="Create token" onSubmit=${create}>
        <${Field} label="Name" name="name" required maxlength="200"
          hint="What will use it, so that you know which to revoke" />
        <${Field} label="Access" name="scope" tag="select">
          ${Object.entries(SCOPES)
            .filter(([, { forAdmins }]) => isAdmin || !forAdmins)
            .map(([scope, { may }]) => html`<option value=${scope}>${may}</option>`)}
        <//>
      <//>
    <//>
  `;
}

/** @param {{ isAdmin?: boolean }} props */
export function Tokens({ isAdmin }) {
  const listing = useListing('/tokens?limit=100');
  const [isAdding, setAdding] = useState(false);

  /** @param {string} id */
  async function revoke(id) {
    await call('DELETE', `/tokens/${id}`);
    await listing.reload();
  }

  /** @param {Token} token */
  const draw = ({ id, name, scope, createdAt }) => html`
    <li key=${id}>
      <div>
        <strong><bdi>${name || 'Unnamed'}</bdi>${tag(SCOPES[scope]?.may ?? scope)}</strong>
        <small>Created ${formatDate(createdAt)}</small>
      </div>
      <${Ask} label="Revoke" title="Revoke this token?" tone="danger" onSubmit=${() => revoke(id)}>
        <p>Whatever uses <strong><bdi>${name || 'it'}</bdi></strong> stops working at once.</p>
      <//>
    </li>
  `;

  const adding = html`
    <button type="button" class="button small" onClick=${() => setAdding(true)}>New token</button>
  `;
  return html`
    <${Card} title="API tokens" about="For scripts and apps." actions=${adding}>
      <${Rows} listing=${listing} draw=${draw}
        empty="None yet. A token lets an app in without your password." />
    <//>
    ${
      isAdding &&
      html`<${NewToken} isAdmin=${isAdmin} onMade=${() => listing.reload()}
        onClose=${() => setAdding(false)} />`
    }
  `;
}
