// The admin page's section that shows one photo's history, and sets legal holds.
import { call } from '../api/client.js';
import { useAnswer } from '../lib/answer.js';
import { formatMoment, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Commands } from '../ui/banner.js';
import { Field, Form } from '../ui/dialog.js';
import { HistorySteps } from '../ui/history.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Failure, Loading } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { named, ownerAndSender } from './parts.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Explanation, FoundPhoto, SectionProps } from './types.js' */

const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** @param {{ explanation: Explanation, onChange: () => void }} props */
function AdminActions({ explanation: { photoId, hold, versions }, onChange }) {
  const isHeldBack = versions.some((it) => it.status === 'blocked' || it.reason === 'unscannable');

  /** @type {(method: string, measure: string) => (fields: Fields) => Promise<void>} */
  const send = (method, measure) => (fields) =>
    call(method, `/admin/photos/${photoId}/${measure}`, fields).then(onChange);
  const reason = html`<${Field} label="Reason" name="reason" required maxlength="160"
    hint="It is kept in the audit trail." />`;

  return html`
    <div class="actions">
      <${Ask} label=${hold ? 'Lift the legal hold' : 'Set a legal hold'}
        onSubmit=${send(hold ? 'DELETE' : 'PUT', 'hold')}>
        <p>Under a hold, neither the photo nor any of its versions can be deleted for good.</p>
        ${reason}
      <//>
      ${
        isHeldBack &&
        html`<${Ask} label="Release" title="Release this file?" tone="danger" onSubmit=${send('POST', 'release')}>
          <p>The scanner holds it back. Release it only if you are sure that it is harmless.</p>
          ${reason}
        <//>`
      }
    </div>
  `;
}

/** @param {{ id: string, onChange: () => void }} props */
function PhotoHistory({ id, onChange }) {
  const { data, error } = useAnswer(`/admin/photos/${id}/history`);
  if (!data) return error ? html`<${Failure} text=${error} />` : html`<${Loading} />`;
  const { about, status, deletedAt, hold, history, versions } = /** @type {Explanation} */ (data);

  const moves = versions
    .flatMap(({ next }) => next ?? [])
    .map(
      ({ actor, action, at }) =>
        `Next: the ${actor} ${action}${at ? ` (${formatMoment(at)})` : ''}.`,
    );

  return html`
    <h3><bdi>${about.name}</bdi>${ownerAndSender(about)}${tag(inWords(status))}${deletedAt && tag('In the trash', 'warn')}${hold && tag('Legal hold', 'warn')}</h3>
    <${AdminActions} explanation=${data} onChange=${onChange} />
    <${HistorySteps} steps=${history} hasVersions=${versions.length > 1} />
    ${moves.map((move) => html`<p class="note"><${Commands} text=${move} /></p>`)}
  `;
}

/** @param {{ photos: FoundPhoto[] }} props */
const Namesakes = ({ photos }) => html`
  <h3>Several photos have that name</h3>
  <ul class="rows">
    ${photos.map(
      ({ about, createdAt }) =>
        html`<li><p>${named(about)}</p><small>Added ${formatMoment(createdAt)}</small></li>`,
    )}
  </ul>
`;

/** @param {SectionProps} props */
export function History({ subject }) {
  const [searches, setSearches] = useState(0);
  const [namesakes, setNamesakes] = useState(/** @type {FoundPhoto[]} */ ([]));

  /** @param {string} id */
  function open(id) {
    location.hash = id ? `history/${id}` : 'history';
    if (id === subject) setSearches(searches + 1);
  }

  /** @param {Fields} fields */
  async function show(fields) {
    const wanted = fields.wanted.trim();
    setNamesakes([]);
    if (ID.test(wanted)) return open(wanted);
    const { data } = await call('GET', `/admin/photos?filename=${encodeURIComponent(wanted)}`);
    if (data.length === 0) throw new Error('No photo has that file name or id.');
    if (data.length > 1) setNamesakes(data);
    open(data.length === 1 ? data[0].about.id : '');
  }

  return html`
    <${Card} title="Photo history" about="What happened to a photo, and whose move it is. Legal holds are set here.">
      <${Form} action="Show history" onSubmit=${show}>
        <${Field} label="File name or id" name="wanted" required autocapitalize="none"
          hint="The id of a photo, an upload or a dead letter." />
      <//>
      ${!subject && namesakes.length > 0 && html`<${Namesakes} photos=${namesakes} />`}
      ${
        subject &&
        html`<${PhotoHistory} key="${subject} ${searches}" id=${subject}
        onChange=${() => setSearches(searches + 1)} />`
      }
    <//>
  `;
}
