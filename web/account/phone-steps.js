// What to do in each backup app.
import { html } from '../lib/html.js';
import { CopyField } from '../ui/copy-field.js';

/**
 * @typedef {object} Login
 * @property {string} server
 * @property {string} username
 * @property {string} password
 * @property {string} url
 * @property {string} qrCodeSvg
 */

/** @type {(app: string, steps: unknown[], open?: boolean) => unknown} */
const stepsFor = (app, steps, open) => html`
  <details class="app-steps" open=${open}>
    <summary>${app}</summary>
    <ol>${steps.map((step) => html`<li>${step}</li>`)}</ol>
  </details>
`;

/** @param {Login | null} login */
function nextcloudSteps(login) {
  const signIn = login
    ? html`Open it, press the QR button, and scan this code. On the phone itself, <a href=${login.url}>open the app from here</a>.
        <img class="setup-qr" width="220" height="220" alt="QR code for the Nextcloud app"
          src="data:image/svg+xml,${encodeURIComponent(login.qrCodeSvg)}" />`
    : 'Open it, press the QR button, and scan the code that this page shows.';
  return [
    'Install the Nextcloud app, for Android or iPhone.',
    signIn,
    'In its settings, turn on “Auto upload” for the camera.',
  ];
}

/** @param {{ login: Login | null }} props */
export function AppSteps({ login }) {
  const enter = login
    ? html`Enter these. The password is shown only now.
        <${CopyField} label="Address" text="${login.server}/dav/" />
        <${CopyField} label="Username" text=${login.username} />
        <${CopyField} label="Password" text=${login.password} />`
    : 'Enter the address, username and password that appear here with the QR code.';

  return html`
    ${stepsFor('Nextcloud', nextcloudSteps(login), true)}
    ${stepsFor('FolderSync', [
      'Add an account of the type WebDAV.',
      enter,
      'Add a folder pair from the camera folder, DCIM, with the direction “to remote folder”.',
    ])}
    ${stepsFor('PhotoSync', [
      'In its settings, add a WebDAV target.',
      enter,
      'Turn on “Autotransfer” for that target.',
    ])}
    ${stepsFor('Syncthing', [
      'Ask your admin for a watched folder, and for the server’s Syncthing device ID.',
      'Add that device, and share the camera folder with it as “Send Only”.',
      'Syncthing needs no code. Its photos appear in your timeline, but it is not listed below.',
    ])}
  `;
}
