// Modal dialogs, forms and their fields.
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useId, useLayoutEffect, useRef } from '../vendor/hooks.js';
import { Icon } from './icon.js';
import { Failure } from './rows.js';

/** @typedef {Record<string, string>} Fields */

/** @param {HTMLFormElement} form */
const fieldsOf = (form) => /** @type {Fields} */ (Object.fromEntries(new FormData(form)));

/**
 * A browser lets a required field through if it has only spaces. A password may be any text.
 * @param {HTMLFormElement} form
 */
function checkNoneIsBlank(form) {
  const required = /** @type {NodeListOf<HTMLInputElement>} */ (
    form.querySelectorAll('[required]:not([type=password])')
  );
  const blank = [...required].find(({ value }) => value && !value.trim());
  if (!blank) return;
  blank.focus();
  throw new Error(`“${blank.labels?.[0].textContent}” needs more than spaces.`);
}

/**
 * Modal for as long as it is rendered.
 * @param {{ title: string, onClose: () => void, children: unknown }} props
 */
export function Dialog({ title, onClose, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = /** @type {HTMLDialogElement} */ (ref.current);
    dialog.showModal();
    /** @type {HTMLElement | null} */ (dialog.querySelector('input, textarea'))?.focus();
    return () => dialog.close(); // which gives the focus back
  }, []);

  return html`
    <dialog class="dialog" ref=${ref} aria-labelledby=${titleId}
      onClose=${() => ref.current && onClose()}>
      <div class="head">
        <h2 id=${titleId}>${title}</h2>
        <button type="button" class="button small square quiet" aria-label="Close" onClick=${onClose}>
          <${Icon} name="close" />
        </button>
      </div>
      ${children}
    </dialog>
  `;
}

/**
 * @param {object} props
 * @param {string} props.action The button's text.
 * @param {'primary' | 'grave'} [props.tone]
 * @param {(fields: Fields, changed: Set<string>) => unknown} props.onSubmit What it throws is shown.
 *   `changed` names the fields that differ from when the form opened. A form that edits something
 *   sends only those, since the rest may have been changed elsewhere in the meantime.
 * @param {unknown} props.children
 */
export function Form({ action, tone = 'primary', onSubmit, children }) {
  const { run, busy, error } = useAction();
  const ref = useRef(/** @type {HTMLFormElement | null} */ (null));
  const initial = useRef(/** @type {Fields} */ ({}));

  useLayoutEffect(() => {
    initial.current = fieldsOf(/** @type {HTMLFormElement} */ (ref.current));
  }, []);

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function submit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = fieldsOf(form);
    const names = Object.keys({ ...initial.current, ...fields }); // an unticked box has no field
    const changed = new Set(names.filter((name) => fields[name] !== initial.current[name]));
    run(() => {
      checkNoneIsBlank(form);
      return onSubmit(fields, changed);
    });
  }

  return html`
    <form class="form" method="post" ref=${ref} onSubmit=${submit}>
      ${children}
      <${Failure} text=${error} />
      <button type="submit" class="button ${tone}" aria-disabled=${busy}>${action}</button>
    </form>
  `;
}

/** @param {{ label: string, hint?: string, tag?: string }} props The rest go to the control. */
export function Field({ label, hint, tag = 'input', ...attributes }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${tag} id=${id} aria-describedby=${hint && `${id}-hint`} autocomplete="off" ...${attributes} />
      ${hint && html`<small id="${id}-hint">${hint}</small>`}
    </div>
  `;
}

/** @param {{ label: string }} props The rest go to the box. */
export const Check = ({ label, ...attributes }) =>
  html`<label class="check"><input type="checkbox" ...${attributes} />${label}</label>`;

/**
 * Asks before something that cannot be undone.
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.action
 * @param {() => unknown} props.onConfirm
 * @param {() => void} props.onClose
 * @param {unknown} props.children
 */
export function Confirm({ title, action, onConfirm, onClose, children }) {
  const submit = async () => {
    await onConfirm();
    onClose();
  };
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <${Form} action=${action} tone="grave" onSubmit=${submit}><div>${children}</div><//>
    <//>
  `;
}
