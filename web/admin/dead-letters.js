// The admin page's section for dead letters: jobs that failed for good.
import { call } from '../api/client.js';
import { inBatches } from '../api/photos.js';
import { countOf, formatMoment, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Card, tag } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { BATCH, named, total } from './parts.js';
import { ReplayOutcome } from './replays.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { DeadLetter, SectionProps } from './types.js' */

/** @typedef {{ verb: keyof typeof EFFECTS, name: string, ids: string[] }} Decision */

const EFFECTS = {
  Replay: 'The work is tried again. Fix its cause first.',
  Discard: 'The work is given up. No photo is deleted.',
};

/**
 * @param {object} props
 * @param {string[]} props.ids
 * @param {string} [props.amount] Follows the verb on the buttons, as in "Discard all".
 * @param {(decision: Decision) => void} props.onAsk
 */
function ReplayOrDiscard({ ids, amount, onAsk }) {
  return /** @type {const} */ (['Replay', 'Discard']).map((verb) => {
    const name = amount ? `${verb} ${amount}` : verb;
    return html`<button type="button" class="button small ${verb === 'Discard' ? 'danger' : ''}"
      onClick=${() => onAsk({ verb, name, ids })}>${name}</button>`;
  });
}

/**
 * Acts only on the dead letters that were on the screen when the button was pressed, and still are.
 * @param {object} props
 * @param {Decision} props.decision
 * @param {string[]} props.listed
 * @param {(ids: string[]) => Promise<void>} props.onDone
 * @param {() => void} props.onClose
 */
function DecisionDialog({ decision: { verb, name, ids }, listed, onDone, onClose }) {
  /** @param {Fields} fields */
  async function submit({ reason }) {
    const stillListed = ids.filter((id) => listed.includes(id));
    for (const batch of inBatches(stillListed, BATCH)) {
      await call('POST', `/admin/dlq/${verb.toLowerCase()}`, { ids: batch, reason });
    }
    await onDone(stillListed);
    onClose();
  }

  const scope = `This is for the ${countOf(ids.length, 'letter')} that you were shown. `;
  return html`
    <${Dialog} title=${name} onClose=${onClose}>
      <${Form} action=${name} onSubmit=${submit}>
        <p>${name !== verb && scope}${EFFECTS[verb]}</p>
        <${Field} label="Reason" name="reason" required maxlength="160"
          hint="It goes into the audit trail." />
      <//>
    <//>
  `;
}

/** @param {SectionProps} props */
export function DeadLetters({ status: { deadLetters }, subject, refresh }) {
  const chosen = Object.hasOwn(deadLetters, subject) ? subject : '';
  const listing = useListing(`/admin/dlq?limit=${BATCH}&class=${chosen}`);
  const [asked, setAsked] = useState(/** @type {Decision | null} */ (null));
  const [outcome, setOutcome] = useState(/** @type {unknown} */ (null));

  /** @param {string[]} done */
  async function onDone(done) {
    await Promise.all([refresh(), listing.reload()]);
    setOutcome(
      asked?.verb === 'Replay'
        ? html`<${ReplayOutcome} key=${done[0]} ids=${done} />`
        : html`<p class="note">${`Discarded ${done.length.toLocaleString()}.`}</p>`,
    );
  }

  /** @type {(name: string, label: string, letters: number) => unknown} */
  const filter = (name, label, letters) => html`
    <a href="#dead-letters${name && `/${name}`}" aria-current=${name === chosen ? 'true' : null}>
      ${label} <b>${letters.toLocaleString()}</b>
    </a>`;

  /** @param {DeadLetter} letter */
  const draw = ({ id, about, reason, event, failureClass, ...letter }) => html`
    <li key=${id}>
      <div>
        <strong>${named(about) ?? event.eventType}${tag(inWords(failureClass), 'bad')}</strong>
        <p>${reason ? inWords(reason) : event.eventType}: ${letter.error}</p>
        <small>
          ${letter.consumerLabel} · attempt ${letter.attempts} · ${formatMoment(letter.lastFailedAt)}
        </small>
        <small>Runbook: <code>${letter.runbook}</code></small>
      </div>
      <div class="actions"><${ReplayOrDiscard} ids=${[id]} onAsk=${setAsked} /></div>
    </li>
  `;

  const ids = listing.items?.map(({ id }) => id) ?? [];
  const amount = listing.next ? `these ${ids.length.toLocaleString()}` : 'all';
  return html`
    <${Card} title="Dead letters" about="Work that failed for good and waits for a decision."
      actions=${ids.length > 0 && html`<${ReplayOrDiscard} ids=${ids} amount=${amount} onAsk=${setAsked} />`}>
      <nav class="filters" aria-label="Classes">
        ${filter('', 'All', total(deadLetters))}
        ${Object.entries(deadLetters).map(([name, letters]) => filter(name, inWords(name), letters))}
      </nav>
      <div class="outcome" role="status">${outcome}</div>
      <${Rows} listing=${listing} draw=${draw} empty="No dead letters." />
    <//>
    ${
      asked &&
      html`<${DecisionDialog} decision=${asked} listed=${ids} onDone=${onDone}
        onClose=${() => setAsked(null)} />`
    }
  `;
}
