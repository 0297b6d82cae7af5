// The card of the Account page that lists signed-in devices, and signs them out.
import { call } from '../api/client.js';
import { formatDateTime } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Failure, Rows, useListing } from '../ui/rows.js';

/**
 * @typedef {object} SignIn
 * @property {string} id
 * @property {boolean} current
 * @property {string} createdAt
 * @property {string | null} address
 * @property {string | null} userAgent
 */

// The order matters: Edge's user agent also names Chrome, and Chrome's also names Safari.
const BROWSERS = {
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  'Samsung Internet': /SamsungBrowser\//,
  Firefox: /Firefox\/|FxiOS\//,
  Chrome: /Chrome\/|CriOS\//,
  Safari: /Safari\//,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  macOS: /Macintosh/,
  Linux: /Linux/,
};

/** @param {string} userAgent */
function deviceOf(userAgent) {
  const names = [BROWSERS, SYSTEMS].flatMap(
    (patterns) => Object.entries(patterns).find(([, it]) => it.test(userAgent))?.[0] ?? [],
  );
  return names.join(' on ') || userAgent || 'Unknown device';
}

export function Sessions() {
  const listing = useListing('/sessions');
  const { run, error } = useAction();

  /** @param {string} path */
  async function end(path) {
    await call('DELETE', path);
    await listing.reload();
  }

  /** @param {SignIn} session */
  function draw({ id, current, createdAt, address, userAgent }) {
    const device = deviceOf(userAgent ?? '');
    return html`
      <li key=${id}>
        <div>
          <strong><bdi>${device}</bdi>${current && tag('This device', 'good')}</strong>
          <small>Signed in ${formatDateTime(createdAt)}${address && ` from ${address}`}</small>
        </div>
        ${
          !current &&
          html`<button type="button" class="button small" aria-label="Sign out ${device}"
            onClick=${() => run(() => end(`/sessions/${id}`))}>Sign out</button>`
        }
      </li>
    `;
  }

  const endingOthers =
    listing.items?.some(({ current }) => !current) &&
    html`
      <${Ask} label="Sign out the others" action="Sign them out" onSubmit=${() => end('/sessions')}>
        <p>You stay signed in here. API tokens keep working.</p>
      <//>
    `;
  return html`
    <${Card} title="Devices" about="Where you are signed in." actions=${endingOthers}>
      <${Rows} listing=${listing} draw=${draw} empty="You are signed in nowhere." />
      <${Failure} text=${error} />
    <//>
  `;
}
