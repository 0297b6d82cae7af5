// A link's page: its contents, or a password prompt, or why it cannot be opened.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Field, Form } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Toasts } from '../ui/toasts.js';
import { useEffect } from '../vendor/hooks.js';
import { OpenLink } from './open-link.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { IconName } from '../ui/icon.js' */
/** @import { Visit } from './visit.js' */

/** @param {{ icon: IconName, title: string, text: string, children?: unknown }} props */
function Gate({ icon, title, text, children }) {
  return html`
    <main class="guest-gate">
      <span class="guest-emblem"><${Icon} name=${icon} /></span>
      <h1>${title}</h1>
      <p>${text}</p>
      ${children}
    </main>
  `;
}

/** @param {{ visit: Visit }} props */
function Screen({ visit }) {
  switch (visit.state) {
    case 'open':
      return html`<${OpenLink} visit=${visit} info=${visit.info} />`;
    case 'locked':
      return html`
        <${Gate} icon="lock" title="This link has a password"
          text="If you don’t have it, ask whoever sent the link.">
          <${Form} action="Open" onSubmit=${(/** @type {Fields} */ it) => visit.unlock(it.password)}>
            <${Field} label="Password" name="password" type="password" required
              autocomplete="current-password" />
          <//>
        <//>`;
    case 'expired':
      return html`<${Gate} icon="calendar" title="This link has expired"
        text="Ask whoever sent it for a new one." />`;
    case 'dead':
      return html`<${Gate} icon="link" title="This link does not work"
        text="It has been withdrawn, or part of its address is missing. Ask whoever sent it for a new one." />`;
    case 'unreachable':
      return html`
        <${Gate} icon="warning" title="This link could not be opened" text=${visit.error}>
          <button type="button" class="button primary" onClick=${() => visit.load()}>Try again</button>
        <//>`;
    default:
      return null;
  }
}

/** @param {{ visit: Visit }} props */
export function LinkPage({ visit }) {
  useChanges(visit);
  const isOpen = visit.state === 'open';
  useEffect(() => (isOpen ? visit.follow() : undefined), [visit, isOpen]);
  const title = visit.info?.title;
  useEffect(() => {
    if (title) document.title = title; // the server keeps a locked link's title to itself
  }, [title]);

  return html`<${Screen} key=${visit.state} visit=${visit} /><${Toasts} />`;
}
