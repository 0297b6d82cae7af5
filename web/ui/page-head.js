// The heading of a page.
import { html } from '../lib/html.js';
import { useLayoutEffect } from '../vendor/hooks.js';
import { Icon } from './icon.js';

/**
 * A page's heading and buttons. It names the browser's tab too.
 * @param {object} props
 * @param {string} props.title
 * @param {unknown} [props.about] Give "" while it is not known, and its line is kept free.
 * @param {{ href: string, label: string }} [props.back]
 * @param {unknown} [props.children]
 */
export function PageHead({ title, about, back, children }) {
  useLayoutEffect(() => {
    document.title = `${title} · Sleetgarden`;
    return () => {
      document.title = 'Sleetgarden';
    };
  }, [title]);

  return html`
    <div class="page-head">
      ${
        back &&
        html`<a class="icon-button" href=${back.href} aria-label=${back.label} title=${back.label}>
          <${Icon} name="back" />
        </a>`
      }
      <div class="page-title">
        <h1><bdi>${title}</bdi></h1>
        ${about !== undefined && html`<p>${about}</p>`}
      </div>
      <div class="actions">${children}</div>
    </div>
  `;
}
