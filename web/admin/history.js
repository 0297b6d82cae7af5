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

/** @import { Fields } from '../ui/dialog.js' */
/** @import { SectionProps, Explanation } from './types.js' */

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
  const { owner, status, deletedAt, hold, history, versions } = /** @type {Explanation} */ (data);

  const moves = versions
    .flatMap(({ next }) => next ?? [])
    .map(
      ({ actor, action, at }) => `Next: ${actor} ${action}${at ? ` (${formatMoment(at)})` : ''}.`,
    );

  return html`
    <h3>A photo of ${owner}’s${tag(inWords(status))}${deletedAt && tag('In the trash', 'warn')}${hold && tag('Legal hold', 'warn')}</h3>
    <${AdminActions} explanation=${data} onChange=${onChange} />
    <${HistorySteps} steps=${history} hasVersions=${versions.length > 1} />
    ${moves.map((move) => html`<p class="note"><${Commands} text=${move} /></p>`)}
  `;
}

/** @param {SectionProps} props */
export function History({ subject }) {
  const [searches, setSearches] = useState(0);

  /** @param {Fields} fields */
  function show({ id }) {
    if (!/^[\w-]+$/.test(id.trim())) throw new Error('An id has only letters, digits and dashes.');
    location.hash = `history/${id.trim()}`;
    if (id.trim() === subject) setSearches(searches + 1);
  }

  return html`
    <${Card} title="Photo history" about="What happened to a photo, and whose move it is. Legal holds are set here.">
      <${Form} action="Show history" onSubmit=${show}>
        <${Field} key=${subject} label="Photo or upload id" name="id" required defaultValue=${subject} />
      <//>
      ${
        subject &&
        html`<${PhotoHistory} key="${subject} ${searches}" id=${subject}
        onChange=${() => setSearches(searches + 1)} />`
      }
    <//>
  `;
}
