// The username and password form, for signing in and for creating an account.
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Failure } from '../ui/rows.js';
import { useLayoutEffect, useRef } from '../vendor/hooks.js';

/** @import { Credentials } from '../state/session.js' */

const NEW_ACCOUNT = {
  username: { pattern: '[A-Za-z0-9._@\\-]+', maxlength: 64, 'aria-describedby': 'username-hint' },
  password: { autocomplete: 'new-password', minlength: 8, 'aria-describedby': 'password-hint' },
};

/**
 * @param {object} props
 * @param {string} props.action The button's text.
 * @param {boolean} [props.isNew] The account is being made, so its rules are shown and checked.
 * @param {string | null} [props.username] One that cannot be changed.
 * @param {(credentials: Credentials) => Promise<unknown>} props.onSubmit
 */
export function CredentialsForm({ action, isNew, username: fixedName, onSubmit }) {
  const { run, busy, error } = useAction();
  const username = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => username.current?.focus(), []);

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function submit(event) {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    run(() =>
      onSubmit({
        username: String(fields.get('username')).trim(),
        password: String(fields.get('password')),
      }),
    );
  }

  return html`
    <form method="post" onSubmit=${submit}>
      <label for="username">Username</label>
      <input id="username" name="username" ref=${username} required autocomplete="username"
        autocapitalize="none" spellcheck=${false} defaultValue=${fixedName ?? ''} readonly=${Boolean(fixedName)}
        ...${isNew && NEW_ACCOUNT.username} />
      ${isNew && html`<small id="username-hint">${fixedName ? 'You sign in with this name.' : 'Letters, digits and . _ - @'}</small>`}

      <label for="password">Password</label>
      <input id="password" name="password" type="password" required autocomplete="current-password"
        ...${isNew && NEW_ACCOUNT.password} />
      ${isNew && html`<small id="password-hint">At least 8 characters</small>`}

      <${Failure} text=${error} />
      <button type="submit" class="button primary" aria-disabled=${busy}>${action}</button>
    </form>
  `;
}
