// The card of the Account page that sets the time zone.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { toast } from '../state/toasts.js';
import { Field } from '../ui/dialog.js';
import { Ask, Card } from '../ui/parts.js';

/** @import { Fields } from '../ui/dialog.js' */

/** @param {string} zone */
const inWords = (zone) => zone.replaceAll('_', ' ');

/** @param {{ zone: string | null, onChange: (account: unknown) => void }} props */
export function TimeZone({ zone, onChange }) {
  const current = zone ?? 'UTC';
  const zones = [...new Set([current, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();

  /** @param {Fields} fields */
  async function change({ timeZone }) {
    onChange((await call('PATCH', '/account', { timeZone })).data);
    toast('Time zone changed');
  }

  const changing = html`
    <${Ask} label="Change time zone" onSubmit=${change}>
      <${Field} label="Time zone" name="timeZone" tag="select">
        ${zones.map((name) => html`<option value=${name} defaultSelected=${name === current}>${inWords(name)}</option>`)}
      <//>
    <//>
  `;
  return html`<${Card} title="Time zone" actions=${changing}
    about="${inWords(current)}. It is used for photos and videos that do not say where they were taken." />`;
}
