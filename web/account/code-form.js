// The form that asks for the second factor's code while signing in.
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Failure } from '../ui/rows.js';
import { useLayoutEffect, useRef } from '../vendor/hooks.js';

/** @param {{ onSubmit: (code: string) => Promise<unknown> }} props */
export function CodeForm({ onSubmit }) {
  const { run, busy, error } = useAction();
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => field.current?.focus(), []);

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    run(() => onSubmit(field.current?.value ?? ''));
  }

  return html`
    <form method="post" onSubmit=${submit}>
      <label for="code">Code</label>
      <input id="code" ref=${field} required autocomplete="one-time-code" autocapitalize="characters"
        spellcheck=${false} aria-describedby="code-hint" />
      <small id="code-hint">From your authenticator app. Without your phone, use a recovery code.</small>
      <${Failure} text=${error} />
      <button type="submit" class="button primary" aria-disabled=${busy}>Sign in</button>
    </form>
  `;
}
