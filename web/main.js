// The entry point of index.html, the page for members.
import { html } from './lib/html.js';
import { App } from './shell/app.js';
import { Session } from './state/session.js';
import { ignoreDoubleClicks } from './ui/double-clicks.js';
import { render } from './vendor/preact.js';

ignoreDoubleClicks();
const session = new Session();
session.load();
render(
  html`<${App} session=${session} />`,
  /** @type {Element} */ (document.getElementById('app')),
);

// A plain-HTTP origin has no service workers, and a private window may refuse one.
navigator.serviceWorker?.register('/service-worker.js').catch(() => {});
