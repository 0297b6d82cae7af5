// The admin page's section for webhooks and alerts.
import { call } from '../api/client.js';
import { createWithSecret } from '../api/secrets.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Field } from '../ui/dialog.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Failure, Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Lane, SectionProps, Webhook } from './types.js' */

/**
 * A button that sends a test, and the place that says how it went.
 * @param {string} path
 */
function useTestDelivery(path) {
  const { run, busy, error } = useAction();
  const [wasTried, setTried] = useState(false);
  const send = () => call('POST', path).then(() => setTried(true));
  const note = busy ? 'Sending…' : wasTried && !error && 'The test was delivered.';

  return {
    button: html`<button type="button" class="button small" aria-disabled=${busy}
      onClick=${() => run(send)}>Send a test</button>`,
    outcome: html`<p class="note" role="status">${note}</p><${Failure} text=${error} />`,
  };
}

/** @param {{ webhook: Webhook, lane?: Lane, onRemove: () => Promise<void> }} props */
function WebhookRow({ webhook: { id, name, url, events }, lane, onRemove }) {
  const { button, outcome } = useTestDelivery(`/admin/webhooks/${id}/test`);
  const backlog = lane ? lane.waiting + lane.delayed : 0;

  return html`
    <li>
      <div>
        <strong>${name}${lane?.paused && tag('Paused', 'warn')}${lane?.problem && tag('Down', 'bad')}</strong>
        <p>${url}</p>
        ${lane?.problem && html`<small>Its last attempt: ${lane.problem}</small>`}
        <small>${events?.join(', ') ?? 'All events'} · ${backlog.toLocaleString()} waiting</small>
        ${outcome}
      </div>
      <div class="actions">
        ${button}
        <${Ask} label="Remove" title="Remove this webhook?" tone="danger" onSubmit=${onRemove}>
          <p>No more events will be sent to ${url}, not even those that are waiting.</p>
        <//>
      </div>
    </li>
  `;
}

function Alerts() {
  const { button, outcome } = useTestDelivery('/admin/alerts/test');
  return html`
    <${Card} title="Alerts" actions=${button}
      about="The server tells its alert_url of dead letters, outages and a low disk.">${outcome}<//>
  `;
}

/** @param {SectionProps} props */
export function Webhooks({ status }) {
  const listing = useListing('/admin/webhooks');
  const [secret, setSecret] = useState('');

  /** @param {Fields} fields */
  async function add({ url, types }) {
    const events = types.match(/[^\s,]+/g);
    setSecret((await createWithSecret('/admin/webhooks', { url, events }, 'secret')).secret);
    await listing.reload();
  }

  /** @param {Webhook} webhook */
  const draw = (webhook) => html`
    <${WebhookRow} key=${webhook.id} webhook=${webhook}
      lane=${status.lanes.find(({ name }) => name === webhook.lane)}
      onRemove=${() => call('DELETE', `/admin/webhooks/${webhook.id}`).then(() => listing.reload())} />`;

  const adding = html`
    <${Ask} label="Add webhook" tone="primary" onSubmit=${add}>
      <${Field} label="URL" name="url" type="url" required maxlength="2000" />
      <${Field} label="Event types" name="types"
        hint="Such as PhotoReady, PhotoFailed. Leave it empty for all." />
    <//>
  `;
  const reveal = html`Copy the new webhook’s secret now; it is not shown again.
    <code class="secret">${secret}</code>`;

  return html`
    <${Card} title="Webhooks" about="Signed events for other programs." actions=${adding}>
      <p class="note" role="status">${secret ? reveal : null}</p>
      <${Rows} listing=${listing} draw=${draw} empty="No webhooks." />
    <//>
    <${Alerts} />
  `;
}
