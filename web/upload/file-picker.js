// The buttons that choose files or a folder to upload.
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { useRef } from '../vendor/hooks.js';
import { withoutJunk } from './folders.js';

/** @typedef {(files: File[]) => void} OnFiles */

const isPhone = () => matchMedia('(pointer: coarse)').matches;

/**
 * A hidden input, and the function that opens it.
 * @param {object} attributes
 * @param {OnFiles} onFiles
 */
function usePicker(attributes, onFiles) {
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));

  /** @param {{ currentTarget: HTMLInputElement }} event */
  function take({ currentTarget }) {
    onFiles([...(currentTarget.files ?? [])]);
    currentTarget.value = ''; // or picking the same file again would be no change
  }

  const input = html`<input type="file" hidden ref=${ref} onChange=${take} ...${attributes} />`;
  return { input, open: () => ref.current?.click() };
}

/**
 * The input has no `accept`. With one, Chrome on Android strips the place from the chosen files,
 * and a computer hides the formats that it does not know.
 * @param {{ label: string, onFiles: OnFiles }} props
 */
export function FilePicker({ label, onFiles }) {
  const { input, open } = usePicker({ multiple: true }, onFiles);
  return html`
    <button type="button" class="button primary" onClick=${open}>
      <${Icon} name="upload" /><span>${label}</span>
    </button>
    ${input}
  `;
}

/**
 * An icon, unless it has a label. Phones have no folders to pick.
 * @param {{ label?: string, onFiles: OnFiles }} props
 */
export function FolderPicker({ label, onFiles }) {
  const { input, open } = usePicker({ webkitdirectory: true }, (files) =>
    onFiles(withoutJunk(files)),
  );
  if (isPhone()) return null;
  const button = label
    ? html`<button type="button" class="button" onClick=${open}><${Icon} name="folder" />${label}</button>`
    : html`<${IconButton} icon="folder" label="Upload a folder" onClick=${open} />`;
  return html`${button}${input}`;
}
