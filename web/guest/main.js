// The entry point of link.html, the page for visitors of a link.
import { html } from '../lib/html.js';
import { ignoreDoubleClicks } from '../ui/double-clicks.js';
import { render } from '../vendor/preact.js';
import { LinkPage } from './link-page.js';
import { Visit } from './visit.js';

ignoreDoubleClicks();
const visit = new Visit(location.pathname.split('/', 3).join('/'));
visit.load();
render(
  html`<${LinkPage} visit=${visit} />`,
  /** @type {Element} */ (document.getElementById('app')),
);
