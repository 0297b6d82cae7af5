// Leaving for the OpenID Connect provider. provider-return.js takes over when the browser is back.
import { callAsAnyone } from '../api/client.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Failure } from '../ui/rows.js';

/** @typedef {{ returnTo: string, invitation?: string, username?: string }} Intent */

const KEY = 'sleetgarden:provider';

/**
 * The tab remembers what it left for.
 * @param {string} url
 * @param {Intent} intent
 */
export function leaveForProvider(url, intent) {
  sessionStorage.setItem(KEY, JSON.stringify(intent));
  location.assign(url);
}

/** @returns {Intent} */
export function takeIntent() {
  const intent = JSON.parse(sessionStorage.getItem(KEY) ?? '{"returnTo":"/"}');
  sessionStorage.removeItem(KEY);
  return intent;
}

/** @param {{ label: string, intent: () => Intent }} props */
export function ProviderButton({ label, intent }) {
  const { run, busy, error } = useAction();

  async function start() {
    const remembered = intent();
    leaveForProvider((await callAsAnyone('POST', '/oidc/start')).data.url, remembered);
  }

  return html`
    <button type="button" class="button" aria-disabled=${busy} onClick=${() => run(start)}>${label}</button>
    <${Failure} text=${error} />
  `;
}
