import { html } from '../lib/html.js';
import { useRef } from '../vendor/hooks.js';
import { Icon } from './icon.js';

/** @param {{ label: string, onFiles: (files: File[]) => void }} props */
export function FilePicker({ label, onFiles }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));

  /** @param {{ currentTarget: HTMLInputElement }} event */
  function take({ currentTarget }) {
    onFiles([...(currentTarget.files ?? [])]);
    currentTarget.value = ''; // or picking the same file again would be no change
  }

  return html`
    <button type="button" class="button primary" onClick=${() => input.current?.click()}>
      <${Icon} name="upload" /><span>${label}</span>
    </button>
    <input type="file" multiple hidden ref=${input} onChange=${take} />
  `;
}
