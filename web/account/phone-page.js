// The page that connects a phone's backup app, and lists the devices that upload.
import { call } from '../api/client.js';
import { createWithSecret } from '../api/secrets.js';
import { formatDate, formatDateTime } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Field, Form } from '../ui/dialog.js';
import { PageHead } from '../ui/page-head.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { AppSteps } from './phone-steps.js';

/** @import { Listing } from '../state/listing.js' */
/** @import { Fields } from '../ui/dialog.js' */
/** @import { Login } from './phone-steps.js' */
/**
 * @typedef {object} Device
 * @property {string} id
 * @property {string} name
 * @property {string} createdAt
 * @property {string | null} lastUploadAt
 * @property {boolean} silent
 */

/** @param {{ listing: Listing<Device> }} props */
function Devices({ listing }) {
  /** @param {string} id */
  async function disconnect(id) {
    await call('DELETE', `/devices/${id}`);
    await listing.reload();
  }

  /** @param {Device} device */
  const draw = ({ id, name, createdAt, lastUploadAt, silent }) => html`
    <li key=${id}>
      <div>
        <strong><bdi>${name || 'Unnamed'}</bdi>${silent && tag('Silent for a week', 'warn')}</strong>
        <small>${
          lastUploadAt
            ? `Last upload ${formatDateTime(lastUploadAt)}`
            : `Added ${formatDate(createdAt)}. It has sent nothing yet.`
        }</small>
      </div>
      <${Ask} label="Disconnect" title="Disconnect this device?" tone="danger" onSubmit=${() => disconnect(id)}>
        <p><strong><bdi>${name || 'It'}</bdi></strong> stops backing up at once. Its photos stay here.</p>
      <//>
    </li>
  `;
  return html`
    <${Card} title="Your devices">
      <${Rows} listing=${listing} draw=${draw} empty="None yet." />
    <//>
  `;
}

export function PhonePage() {
  const listing = useListing('/devices?limit=100');
  const [login, setLogin] = useState(/** @type {Login | null} */ (null));

  /** @param {Fields} fields */
  async function add(fields) {
    setLogin((await createWithSecret('/devices', fields, 'login')).login);
    await listing.reload();
  }

  const done = html`<button type="button" class="button small" onClick=${() => setLogin(null)}>Done</button>`;
  return html`
    <div class="narrow account-page">
      <${PageHead} title="Back up this phone" about="A free app sends each new photo by itself." />
      <${Card} title="Connect a phone" actions=${login && done}>
        ${
          !login &&
          html`<${Form} action="Show the QR code" onSubmit=${add}>
            <${Field} label="Name of the phone" name="name" required maxlength="200" defaultValue="My phone" />
          <//>`
        }
        <${AppSteps} login=${login} />
      <//>
      <${Devices} listing=${listing} />
    </div>
  `;
}
