// Building blocks of the account and admin pages: tags, cards and buttons that ask first.

import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';
import { Dialog, Form } from './dialog.js';

/** @import { Fields } from './dialog.js' */

/** @type {(text: string, tone?: 'good' | 'warn' | 'bad') => unknown} */
export const tag = (text, tone) => html` <span class="tag ${tone ?? ''}">${text}</span>`;

/** @param {{ title: string, about?: string, actions?: unknown, children: unknown }} props */
export function Card({ title, about, actions, children }) {
  return html`
    <section class="card" aria-label=${title}>
      <div class="head">
        <div><h2>${title}</h2>${about && html`<small>${about}</small>`}</div>
        ${actions && html`<div class="actions">${actions}</div>`}
      </div>
      ${children}
    </section>
  `;
}

/**
 * A button that asks before it acts.
 * @param {object} props
 * @param {string} props.label
 * @param {string} [props.title] The dialog's, if not the label.
 * @param {string} [props.action] The confirming button's text, if not the label.
 * @param {'primary' | 'danger'} [props.tone]
 * @param {(fields: Fields, changed: Set<string>) => unknown} props.onSubmit See `Form`.
 * @param {unknown} props.children The form's contents.
 */
export function Ask({ label, title = label, action = label, tone, onSubmit, children }) {
  const [isAsking, setAsking] = useState(false);

  /** @type {(fields: Fields, changed: Set<string>) => Promise<void>} */
  async function submit(fields, changed) {
    await onSubmit(fields, changed);
    setAsking(false);
  }

  return html`
    <button type="button" class="button small ${tone ?? ''}" onClick=${() => setAsking(true)}>
      ${label}
    </button>
    ${
      isAsking &&
      html`<${Dialog} title=${title} onClose=${() => setAsking(false)}>
        <${Form} action=${action} onSubmit=${submit}>${children}<//>
      <//>`
    }
  `;
}
