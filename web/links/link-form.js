// The form that creates a link.
import { call } from '../api/client.js';
import { DAY_MS } from '../lib/format.js';
import { html } from '../lib/html.js';
import { parseSize } from '../lib/size.js';
import { Check, Field, Form } from '../ui/dialog.js';
import { useListing } from '../ui/rows.js';
import { useRef, useState } from '../vendor/hooks.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Link, Target } from './types.js' */

const NEW_ALBUM = 'new';
const LIFETIMES = [
  ['', 'Never'],
  ['1', 'In a day'],
  ['7', 'In a week'],
  ['30', 'In 30 days'],
  ['date', 'After a date…'],
];

/** @param {Fields} fields */
function expiryOf({ lifetime, lastDay, firstTriedMs }) {
  if (!lifetime) return undefined;
  const end = lastDay
    ? new Date(`${lastDay}T23:59:59`)
    : new Date(Number(firstTriedMs) + Number(lifetime) * DAY_MS);
  return end.toISOString();
}

/** @param {string} typed */
export function budgetOf(typed) {
  const bytes = parseSize(typed);
  if (bytes === 0) throw new Error('Give your guests some room, such as 10 GB.');
  return bytes;
}

/** @type {(fields: Fields, target: Target) => object} */
function requestOf(fields, { photoId, photoIds, albumId = fields.albumId || undefined }) {
  const allowUpload = 'maxFiles' in fields;
  const allowView = !allowUpload || 'allowView' in fields;
  return {
    photoId,
    photoIds,
    albumId,
    title: fields.title?.trim() || undefined,
    expiresAt: expiryOf(fields),
    password: fields.password || undefined,
    allowView,
    allowDownload: allowView && 'allowDownload' in fields,
    allowLocation: allowView && 'allowLocation' in fields,
    allowUpload,
    ...(allowUpload && {
      maxFiles: Number(fields.maxFiles),
      maxBytes: budgetOf(fields.maxSize),
    }),
  };
}

/** @type {(fields: Fields, target: Target) => Promise<Link>} */
async function createLink(fields, target) {
  if (fields.albumId !== NEW_ALBUM) {
    return (await call('POST', '/shares', requestOf(fields, target))).data;
  }
  const album = (await call('POST', '/albums', { title: fields.title.trim() })).data;
  return createLink({ ...fields, albumId: album.id }, target).catch(async (problem) => {
    await call('DELETE', `/albums/${album.id}`); // or each try would leave one behind
    throw problem;
  });
}

/** A new album is the default: without one, guests' photos are scattered over the timeline. */
function Destination() {
  const albums = useListing('/albums?limit=1000').items?.filter(({ role }) => role === 'owner');
  return html`
    <${Field} label="Photos go into" name="albumId" tag="select">
      <option value=${NEW_ALBUM}>A new album</option>
      <option value="">Your library only</option>
      ${albums?.map(({ id, title }) => html`<option key=${id} value=${id}>${title}</option>`)}
    <//>
  `;
}

const Budget = () => html`
  <div class="link-pair">
    <${Field} label="Most files" name="maxFiles" type="number" required min="1" max="1000000"
      defaultValue="1000" />
    <${Field} label="Most space" name="maxSize" required defaultValue="10 GB" />
  </div>
`;

/**
 * Each option is shown only while the other choices give it an effect.
 * @param {{ target: Target, onMade: (link: Link) => void }} props
 */
export function LinkForm({ target, onMade }) {
  const isDropBox = !target.photoId && !target.photoIds && !target.albumId;
  const [chosen, setChosen] = useState({
    lifetime: '',
    albumId: target.albumId ?? NEW_ALBUM,
    allowUpload: isDropBox,
    allowView: !isDropBox,
  });
  const firstTriedMs = useRef('');
  const isViewed = !chosen.allowUpload || (chosen.albumId && chosen.allowView);
  const today = new Date().toLocaleDateString('sv'); // 2024-07-01

  /** @param {{ target: HTMLInputElement }} event */
  const note = ({ target: { name, type, checked, value } }) =>
    name in chosen && setChosen({ ...chosen, [name]: type === 'checkbox' ? checked : value });

  /**
   * A lifetime counts from the first try. A second try after a lost answer is then the same
   * request, and makes no second link.
   * @param {Fields} fields
   */
  async function create(fields) {
    firstTriedMs.current ||= String(Date.now());
    onMade(await createLink({ ...fields, firstTriedMs: firstTriedMs.current }, target));
  }

  return html`
    <div class="link-form" onChange=${note}>
      <${Form} action="Create link" onSubmit=${create}>
        ${
          !target.albumId &&
          html`<${Field} label="Title" name="title" maxlength="200" dir="auto" required=${isDropBox}
            placeholder=${isDropBox ? 'What your guests see first' : 'Optional'} />`
        }
        ${isDropBox && html`<${Destination} />`}
        <div class="link-pair">
          <${Field} label="Expires" name="lifetime" tag="select">
            ${LIFETIMES.map(([value, when]) => html`<option value=${value}>${when}</option>`)}
          <//>
          <${Field} label="Password" name="password" placeholder="None" autocapitalize="none"
            spellcheck=${false} />
        </div>
        ${
          chosen.lifetime === 'date' &&
          html`<${Field} label="Last day" name="lastDay" type="date" required min=${today} max="9999-01-01" />`
        }
        ${target.albumId && html`<${Check} label="Let guests add photos" name="allowUpload" />`}
        ${chosen.allowUpload && html`<${Budget} />`}
        ${
          chosen.allowUpload &&
          chosen.albumId &&
          html`<${Check} label="Guests see the whole album, not just their own" name="allowView"
            checked=${chosen.allowView} />`
        }
        ${isViewed && html`<${Check} label="Allow downloads" name="allowDownload" defaultChecked />`}
        ${isViewed && html`<${Check} label="Show where photos were taken" name="allowLocation" />`}
        ${
          chosen.allowUpload &&
          html`<small>Guests need no account. Their files are scanned, and count towards your storage.</small>`
        }
      <//>
    </div>
  `;
}
