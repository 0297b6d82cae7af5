// The dialog that shares an album with other accounts.
import { call } from '../api/client.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { photosChanged } from '../state/changes.js';
import { Dialog } from '../ui/dialog.js';
import { Failure, Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @import { Album } from './types.js' */

const ROLES = { '': 'No access', view: 'Can view', add: 'Can add photos' };

/** @type {(album: Album, name: string) => string} */
export const memberPath = ({ id }, name) => `/albums/${id}/members/${encodeURIComponent(name)}`;

/**
 * Nothing changes before "Save": arrow keys step through "No access" on the way to another role,
 * and applying that would take the member's photos out of the album.
 * @param {{ album: Album, onClose: () => void }} props
 */
export function PeopleDialog({ album, onClose }) {
  const listing = useListing('/members?limit=1000');
  const [roles, setRoles] = useState(/** @type {Map<string, string>} */ (new Map()));
  const { run, busy, error } = useAction();

  /** @param {string} name */
  const roleOf = (name) => album.members.find((member) => member.name === name)?.role ?? '';

  async function save() {
    try {
      for (const [name, role] of roles) {
        if (role === roleOf(name)) continue;
        const path = memberPath(album, name);
        await (role ? call('PUT', path, { role }) : call('DELETE', path));
      }
    } finally {
      photosChanged();
    }
    onClose();
  }

  /** @param {{ name: string }} account */
  function draw({ name }) {
    const role = roles.get(name) ?? roleOf(name);
    /** @param {{ target: HTMLSelectElement }} event */
    const choose = ({ target }) => setRoles(new Map(roles).set(name, target.value));
    return html`
      <li key=${name}>
        <div>
          <strong>${name}</strong>
          ${!role && roleOf(name) && html`<small>Their photos will leave the album.</small>`}
        </div>
        <select aria-label=${name} value=${role} onChange=${choose}>
          ${Object.entries(ROLES).map(([value, may]) => html`<option value=${value}>${may}</option>`)}
        </select>
      </li>
    `;
  }

  return html`
    <${Dialog} title="Share with people" onClose=${onClose}>
      <p>They find the album under “Shared with you”. For anyone without an account, make a link.</p>
      <div class="album-people">
        <${Rows} listing=${listing} draw=${draw}
          empty="Nobody else has an account here. An admin can add one." />
      </div>
      <${Failure} text=${error} />
      <button type="button" class="button primary" aria-disabled=${busy} onClick=${() => run(save)}>
        Save
      </button>
    <//>
  `;
}
