// The page that an app opens to ask for access, in Nextcloud's login flow.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { Field, Form } from '../ui/dialog.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Card } from '../ui/parts.js';
import { useState } from '../vendor/hooks.js';

/** @import { Fields } from '../ui/dialog.js' */

export function ConnectPage() {
  const [isApproved, setApproved] = useState(false);

  /** @param {Fields} fields */
  async function approve({ name }) {
    await call('POST', '/devices/approvals', { flow: router.query.get('flow') ?? '', name });
    setApproved(true);
  }

  const question = html`
    <${Card} title="Let this app back up to your library?">
      <p>
        Allow it only if you have just started this in an app on your own device. If someone sent you
        this link, close it. The app will be able to add photos, and to read the files that your
        backup apps have sent.
      </p>
      <${Form} action="Allow" onSubmit=${approve}>
        <${Field} label="Name of the device" name="name" required maxlength="200"
          defaultValue=${router.query.get('name') || 'My phone'} />
      <//>
    <//>
  `;
  const done = html`<${Notice} icon="check" title="Allowed"
    text="Go back to the app, and turn on “Auto upload” in its settings." />`;
  return html`
    <div class="narrow account-page">
      <${PageHead} title="Connect an app" />
      ${isApproved ? done : question}
    </div>
  `;
}
