// The dialog that changes a link's terms. Its address stays, so a printed QR code keeps working.
import { call } from '../api/client.js';
import { formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Check, Field } from '../ui/dialog.js';
import { Ask } from '../ui/parts.js';
import { budgetOf } from './link-form.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Link } from './types.js' */

/** @type {Record<string, (value: string) => object>} Each is sent only if its field was changed. */
const TERMS = {
  title: (title) => ({ title: title.trim() || null }),
  lastDay: (day) => ({ expiresAt: day ? new Date(`${day}T23:59:59`).toISOString() : null }),
  hasPassword: () => ({ password: null }),
  password: (password) => ({ password }),
  allowView: (ticked) => ({ allowView: Boolean(ticked) }),
  allowDownload: (ticked) => ({ allowDownload: Boolean(ticked) }),
  allowLocation: (ticked) => ({ allowLocation: Boolean(ticked) }),
  allowUpload: (ticked) => ({ allowUpload: Boolean(ticked) }),
  maxFiles: (count) => ({ maxFiles: Number(count) }),
  maxSize: (size) => ({ maxBytes: budgetOf(size) }),
};

/** @param {{ link: Link }} props */
export function LinkEditor({ link }) {
  const isDropBox = !link.albumId && !link.allowView;
  const lastDay = link.expiresAt ? new Date(link.expiresAt).toLocaleDateString('sv') : '';

  /** @type {(fields: Fields, changed: Set<string>) => Promise<unknown>} */
  function save(fields, changed) {
    const names = Object.keys(TERMS).filter((name) => changed.has(name));
    const terms = Object.assign({}, ...names.map((name) => TERMS[name](fields[name])));
    return call('PATCH', `/shares/${link.id}`, terms);
  }

  /** @type {(name: 'allowView' | 'allowDownload' | 'allowLocation' | 'allowUpload' | 'hasPassword', label: string) => unknown} */
  const check = (name, label) =>
    html`<${Check} name=${name} label=${label} defaultChecked=${link[name]} />`;

  return html`
    <${Ask} label="Change" title="Change this link" action="Save" onSubmit=${save}>
      <p>Its address and its QR code stay the same.</p>
      <${Field} label="Title" name="title" maxlength="200" dir="auto" defaultValue=${link.title ?? ''} />
      <div class="link-pair">
        <${Field} label="Last day" name="lastDay" type="date" max="9999-01-01" defaultValue=${lastDay} hint="Empty for no end" />
        <${Field} label="New password" name="password" autocapitalize="none" spellcheck=${false}
          hint=${link.hasPassword ? 'Empty to keep it' : 'Empty for none'} />
      </div>
      ${link.hasPassword && check('hasPassword', 'Ask for a password')}
      ${link.albumId && check('allowView', 'Visitors see the whole album')}
      ${!isDropBox && check('allowDownload', 'Allow downloads')}
      ${!isDropBox && check('allowLocation', 'Show where photos were taken')}
      ${link.albumId && check('allowUpload', 'Let guests add photos')}
      ${
        (link.albumId || isDropBox) &&
        html`<div class="link-pair">
          <${Field} label="Most files" name="maxFiles" type="number" required min="1" max="1000000" defaultValue=${link.maxFiles} />
          <${Field} label="Most space" name="maxSize" required defaultValue=${formatSize(link.maxBytes)} />
        </div>`
      }
    <//>
  `;
}
