// The admin page's section for dead letters: jobs that failed for good.
import { call } from '../api/client.js';
import { inBatches } from '../api/photos.js';
import { countOf, formatMoment, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Card, tag } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { historyLink, total } from './parts.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { DeadLetter, SectionProps } from './types.js' */

const BATCH = 100;
const VERBS = [
  { label: 'Replay', done: 'Replayed', effect: 'The work is tried again. Fix its cause first.' },
  { label: 'Discard', done: 'Discarded', effect: 'The work is given up. No photo is deleted.' },
];

/**
 * Acts only on the dead letters that were on the screen when the button was pressed.
 * @param {object} props
 * @param {string[]} props.ids
 * @param {string} [props.amount] Follows the verb on the buttons, as in "Discard all".
 * @param {(outcome: string) => Promise<void>} props.onDone
 */
function ReplayOrDiscard({ ids, amount, onDone }) {
  const [asked, setAsked] = useState(
    /** @type {{ verb: (typeof VERBS)[number], name: string, ids: string[] } | null} */ (null),
  );

  /** @param {Fields} fields */
  async function submit({ reason }) {
    if (!asked) return;
    const path = `/admin/dlq/${asked.verb.label.toLowerCase()}`;
    const stillListed = asked.ids.filter((id) => ids.includes(id));
    let count = 0;
    for (const batch of inBatches(stillListed, BATCH)) {
      count += (await call('POST', path, { ids: batch, reason })).data.count;
    }
    await onDone(`${asked.verb.done} ${count}.`);
    setAsked(null);
  }

  return html`
    ${VERBS.map((verb) => {
      const name = amount ? `${verb.label} ${amount}` : verb.label;
      return html`<button type="button" class="button small ${verb.label === 'Discard' ? 'danger' : ''}"
        onClick=${() => setAsked({ verb, name, ids })}>${name}</button>`;
    })}
    ${
      asked &&
      html`<${Dialog} title=${asked.name} onClose=${() => setAsked(null)}>
        <${Form} action=${asked.name} onSubmit=${submit}>
          <p>${amount && `This is for the ${countOf(asked.ids.length, 'letter')} that you were shown. `}${asked.verb.effect}</p>
          <${Field} label="Reason" name="reason" required maxlength="160"
            hint="It goes into the audit trail." />
        <//>
      <//>`
    }
  `;
}

/** @param {SectionProps} props */
export function DeadLetters({ status: { deadLetters }, subject, refresh }) {
  const chosen = Object.hasOwn(deadLetters, subject) ? subject : '';
  const count = chosen ? deadLetters[chosen] : total(deadLetters);
  const listing = useListing(`/admin/dlq?limit=${BATCH}&class=${chosen}`, count);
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
        ${historyLink(photoId)}<${ReplayOrDiscard} ids=${[id]} onDone=${onDone} />
      </div>
    </li>
  `;

  const ids = listing.items?.map(({ id }) => id) ?? [];
  const amount = listing.next ? `these ${ids.length.toLocaleString()}` : 'all';
  return html`
    <${Card} title="Dead letters" about="Work that failed for good and waits for a decision."
      actions=${ids.length > 0 && html`<${ReplayOrDiscard} ids=${ids} amount=${amount} onDone=${onDone} />`}>
      <nav class="filters" aria-label="Classes">
        ${filter('', 'All', total(deadLetters))}
        ${Object.entries(deadLetters).map(([name, letters]) => filter(name, inWords(name), letters))}
      </nav>
      <p class="note" role="status">${outcome || null}</p>
      <${Rows} listing=${listing} draw=${draw} empty="No dead letters." />
    <//>
  `;
}
