// Uploading by drag and drop, and by pasting.
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';
import { contentsOf } from './folders.js';

/** @import { UploadQueue } from './queue.js' */
/** @typedef {'dragenter' | 'dragover' | 'dragleave' | 'drop'} DragType */

/**
 * Browsers call every picture from the clipboard "image.png".
 * @param {File} file
 */
function namePasted(file) {
  const [, extension] = file.name.match(/^image(\.\w+)$/) ?? [];
  if (!extension) return file;
  const now = new Date().toLocaleString('sv').replaceAll(':', '.'); // 2024-07-01 10.15.00
  return new File([file], `Pasted ${now}${extension}`, { type: file.type });
}

/** @param {ClipboardEvent} event */
const isForField = ({ target, clipboardData }) =>
  target instanceof Element &&
  target.matches('input, textarea') &&
  clipboardData?.types.includes('text/plain');

/**
 * Takes files and folders that are dropped or pasted anywhere in the window.
 * @param {{ queue: UploadQueue }} props
 */
export function DropZone({ queue }) {
  // Each element that a drag crosses fires its own enter and leave, so they are counted.
  const [depth, setDepth] = useState(0);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let isOwnDrag = false; // a picture dragged within the page counts as a file too

    /** @type {(type: DragType, handle: (data: DataTransfer) => void) => void} */
    const on = (type, handle) => {
      /** @param {DragEvent} event */
      const listener = (event) => {
        if (isOwnDrag || !event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event.dataTransfer);
      };
      addEventListener(type, listener, { signal });
    };

    /** @param {DragEvent} event */
    const noteOwnDrag = ({ type, defaultPrevented }) => {
      isOwnDrag = type === 'dragstart' && !defaultPrevented;
    };

    /** @param {ClipboardEvent} event */
    const paste = async (event) => {
      if (!event.clipboardData?.types.includes('Files') || isForField(event)) return;
      event.preventDefault();
      const { files, unreadable } = await contentsOf(event.clipboardData);
      queue.add(files.map(namePasted), { unreadable });
    };

    on('dragenter', () => setDepth((last) => last + 1));
    on('dragleave', () => setDepth((last) => Math.max(last - 1, 0)));
    on('dragover', (hovering) => {
      hovering.dropEffect = 'copy';
    });
    on('drop', async (dropped) => {
      setDepth(0);
      const { files, unreadable } = await contentsOf(dropped);
      queue.add(files, { unreadable });
    });
    addEventListener('dragstart', noteOwnDrag, { signal });
    addEventListener('dragend', noteOwnDrag, { signal });
    addEventListener('paste', paste, { signal });
    return () => listening.abort();
  }, [queue]);

  if (depth === 0) return null;
  return html`
    <div class="drop-zone">
      <${Icon} name="upload" />
      <p>Drop to upload${queue.album && html` to <bdi>${queue.album.title}</bdi>`}</p>
      ${queue.album?.hasLink && html`<small>This album has a public link.</small>`}
    </div>
  `;
}
