import { call } from '../api/client.js';
import { Field } from '../components/dialog.js';
import { Ask, Card, tag } from '../components/parts.js';
import { Rows, useListing } from '../components/rows.js';
import { formatMoment, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';
import { historyLink, total } from './parts.js';

/** @import { Fields } from '../components/dialog.js' */
/** @import { DeadLetter, SectionProps } from './types.js' */

const BATCH = 100;
const VERBS = [
  { label: 'Replay', done: 'Replayed', effect: 'The work is tried again. Mend its cause first.' },
  { label: 'Discard', done: 'Discarded', effect: 'The work is given up. No photo is deleted.' },
];

/**
 * @param {object} props
 * @param {object} props.selection As the route takes it.
 * @param {number} [props.count] For a batch, how many match.
 * @param {(outcome: string) => Promise<void>} props.onDone
 */
function Verdicts({ selection, count, onDone }) {
  const amount = count && (count > BATCH ? `oldest ${BATCH}` : 'all');

  return VERBS.map(({ label, done, effect }) => {
    /** @param {Fields} fields */
    async function submit({ reason }) {
      const path = `/admin/dlq/${label.toLowerCase()}`;
      const { data } = await call('POST', path, { ...selection, reason });
      const rest = data.remaining > 0 ? ` ${data.remaining.toLocaleString()} still to go.` : '';
      await onDone(`${done} ${data.count}.${rest}`);
    }
    return html`
      <${Ask} label=${amount ? `${label} ${amount}` : label} onSubmit=${submit}
        tone=${label === 'Discard' ? 'danger' : undefined}>
        <p>${effect}</p>
        <${Field} label="Reason" name="reason" required maxlength="160"
          hint="It goes into the audit trail." />
      <//>
    `;
  });
}

/** @param {SectionProps} props */
export function DeadLetters({ status: { deadLetters }, subject, refresh }) {
  const chosen = Object.hasOwn(deadLetters, subject) ? subject : '';
  const count = chosen ? deadLetters[chosen] : total(deadLetters);
  const listing = useListing(`/admin/dlq?limit=25&class=${chosen}`, count);
  const [outcome, setOutcome] = useState('');

  /** @param {string} text */
  async function onDone(text) {
    await Promise.all([refresh(), listing.reload()]);
    setOutcome(text);
  }

  /** @type {(name: string, label: string, letters: number) => unknown} */
  const filter = (name, label, letters) => html`
    <a href="#dead-letters${name && `/${name}`}" aria-current=${name === chosen ? 'true' : null}>
      ${label} <b>${letters.toLocaleString()}</b>
    </a>`;

  /** @param {DeadLetter} letter */
  const draw = ({ id, reason, event, failureClass, photoId, ...letter }) => html`
    <li key=${id}>
      <div>
        <strong>${reason ? inWords(reason) : event.eventType}${tag(inWords(failureClass), 'bad')}</strong>
        <p>${letter.error}</p>
        <small>
          ${letter.consumer} · attempt ${letter.attempts} · ${formatMoment(letter.lastFailedAt)}
        </small>
        <small>Runbook: <code>${letter.runbook}</code></small>
      </div>
      <div class="actions">
        ${historyLink(photoId)}<${Verdicts} selection=${{ ids: [id] }} onDone=${onDone} />
      </div>
    </li>
  `;

  const selection = chosen ? { class: chosen } : { all: true };
  return html`
    <${Card} title="Dead letters" about="Work that failed for good and waits for a decision."
      actions=${count > 0 && html`<${Verdicts} selection=${selection} count=${count} onDone=${onDone} />`}>
      <nav class="filters" aria-label="Classes">
        ${filter('', 'All', total(deadLetters))}
        ${Object.entries(deadLetters).map(([name, letters]) => filter(name, inWords(name), letters))}
      </nav>
      <p class="note" role="status">${outcome || null}</p>
      <${Rows} listing=${listing} draw=${draw} empty="No dead letters." />
    <//>
  `;
}
