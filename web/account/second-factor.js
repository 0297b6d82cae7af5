// The card of the Account page that turns the second factor on and off.
import { call } from '../api/client.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { toast } from '../state/toasts.js';
import { CopyField } from '../ui/copy-field.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Ask, Card } from '../ui/parts.js';
import { useState } from '../vendor/hooks.js';
import { PasswordProof } from './password.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { SignInMethods } from './account-page.js' */
/** @typedef {{ secret: string, otpauthUrl: string, qrCodeSvg: string }} Setup */

const CODE = { name: 'code', required: true, autocomplete: 'one-time-code', spellcheck: false };

/** @param {{ setup: Setup, onClose: () => void }} props */
function SetupDialog({ setup, onClose }) {
  const [recoveryCodes, setRecoveryCodes] = useState(/** @type {string[] | null} */ (null));

  /** @param {Fields} fields */
  async function confirm({ code }) {
    setRecoveryCodes((await call('POST', '/account/totp/confirm', { code })).data.recoveryCodes);
  }

  if (recoveryCodes) {
    return html`
      <${Dialog} key="codes" title="Keep these recovery codes" onClose=${onClose}>
        <p>If you lose your phone, each of them signs you in once. They are shown only now.</p>
        <div class="recovery-codes"><${CopyField} label="Recovery codes" text=${recoveryCodes.join('\n')} /></div>
        <button type="button" class="button primary" onClick=${onClose}>I have kept them</button>
      <//>`;
  }
  return html`
    <${Dialog} title="Set up your authenticator app" onClose=${onClose}>
      <p>Scan this with the app. If the app is on this phone, <a href=${setup.otpauthUrl}>open it</a>.</p>
      <img class="setup-qr" width="180" height="180" alt="QR code for the app"
        src="data:image/svg+xml,${encodeURIComponent(setup.qrCodeSvg)}" />
      <${CopyField} label="Or type this key" text=${setup.secret} />
      <${Form} action="Turn on" onSubmit=${confirm}>
        <${Field} label="Code" inputmode="numeric" hint="The six digits that the app now shows" ...${CODE} />
      <//>
    <//>`;
}

/** @param {{ methods: SignInMethods }} props */
export function SecondFactor({ methods }) {
  const [setup, setSetup] = useState(/** @type {Setup | null} */ (null));
  const { hasSecondFactor, recoveryCodesLeft } = methods;

  /** @param {Fields} fields */
  const begin = async (fields) => setSetup((await call('POST', '/account/totp', fields)).data);

  /** @param {Fields} fields */
  async function turnOff(fields) {
    await call('DELETE', '/account/totp', fields);
    toast('Two-step sign-in is off');
  }

  const proof = html`<${PasswordProof} methods=${methods} />`;
  const action = hasSecondFactor
    ? html`<${Ask} key="off" label="Turn off" title="Turn off two-step sign-in" onSubmit=${turnOff}>
        ${proof}<${Field} label="Code" hint="From your app, or a recovery code" ...${CODE} />
      <//>`
    : html`<${Ask} key="on" label="Set up" title="Set up two-step sign-in" action="Next" onSubmit=${begin}>
        <p>You need an authenticator app on your phone. Your other browsers will be signed out.</p>
        ${proof}
      <//>`;
  const about = hasSecondFactor
    ? `On, with ${countOf(recoveryCodesLeft, 'recovery code')} left. For new ones, turn it off and on.`
    : 'Off. With it, signing in also takes a code from your phone.';
  return html`
    <${Card} title="Two-step sign-in" about=${about} actions=${action} />
    ${setup && html`<${SetupDialog} setup=${setup} onClose=${() => setSetup(null)} />`}
  `;
}
