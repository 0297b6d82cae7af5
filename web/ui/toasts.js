// Shows the current toast of state/toasts.js.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { attempt, toasts } from '../state/toasts.js';
import { useEffect, useLayoutEffect, useRef } from '../vendor/hooks.js';
import { IconButton } from './icon-button.js';

const SHOWN_MS = 6000;
const SHOWN_WITH_ACTION_MS = 20_000;

export function Toasts() {
  const host = useRef(/** @type {HTMLElement | null} */ (null));
  useChanges(toasts);
  useLayoutEffect(() => toasts.addHost(host), []);
  const toast = toasts.hosts.at(-1) === host ? toasts.current : null;
  const action = toast?.action;
  const dismiss = () => toasts.show(null);

  useEffect(() => {
    if (!toast) return;
    const timer = setInterval(
      () =>
        toasts.current === toast && !host.current?.matches(':hover, :focus-within') && dismiss(),
      action ? SHOWN_WITH_ACTION_MS : SHOWN_MS,
    );
    return () => clearInterval(timer);
  }, [toast]);

  function act() {
    dismiss();
    if (action) attempt(action.run);
  }
  useShortcuts({ 'Ctrl+z': action?.label === 'Undo' && act }, host);

  return html`
    <div class="toasts" aria-live="polite" ref=${host}>
      ${
        toast &&
        html`<div class="toast">
          <p>${toast.text}</p>
          ${action && html`<button type="button" class="button small quiet" onClick=${act}>${action.label}</button>`}
          <${IconButton} icon="close" label="Dismiss message" onClick=${dismiss} />
        </div>`
      }
    </div>
  `;
}
