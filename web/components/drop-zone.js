import { html } from '../lib/html.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';
import { Icon } from './icon.js';

/** @typedef {'dragenter' | 'dragover' | 'dragleave' | 'drop'} DragType */

/** @param {DataTransfer} dropped */
function contentsOf(dropped) {
  const files = [...dropped.files];
  const items = [...dropped.items].filter((item) => item.kind === 'file');
  const folders = files.filter((_, index) => items[index]?.webkitGetAsEntry()?.isDirectory);
  return { files, folders: new Set(folders) };
}

/**
 * Takes files dropped anywhere in the window, and says so while they hover.
 * @param {{ onFiles: (files: File[], folders: Set<File>) => void }} props
 */
export function DropZone({ onFiles }) {
  // Each element that a drag crosses fires its own enter and leave, so they are counted.
  const [depth, setDepth] = useState(0);

  useLayoutEffect(() => {
    const listening = new AbortController();
    /** @type {(type: DragType, handle: (data: DataTransfer) => void) => void} */
    const on = (type, handle) => {
      /** @param {DragEvent} event */
      const listener = (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };

    on('dragenter', () => setDepth((last) => last + 1));
    on('dragleave', () => setDepth((last) => Math.max(last - 1, 0)));
    on('dragover', (hovering) => {
      hovering.dropEffect = 'copy';
    });
    on('drop', (dropped) => {
      const { files, folders } = contentsOf(dropped);
      setDepth(0);
      onFiles(files, folders);
    });
    return () => listening.abort();
  }, [onFiles]);

  if (depth === 0) return null;
  return html`<div class="drop-zone"><p><${Icon} name="upload" />Drop to upload</p></div>`;
}
