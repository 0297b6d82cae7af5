// Offers to add the files that another app has shared with the installed page.
import { countOf, formatList } from '../lib/format.js';
import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { Dialog } from '../ui/dialog.js';
import { useEffect, useState } from '../vendor/hooks.js';

const NAMES_SHOWN = 3;

/** @returns {Promise<File[]>} */
async function takeFromWorker() {
  const worker = (await navigator.serviceWorker?.getRegistration())?.active;
  if (!worker) return [];
  const { port1, port2 } = new MessageChannel();
  worker.postMessage('files', [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) =>
      resolve(data.filter((/** @type {unknown} */ it) => it instanceof File));
  });
}

/**
 * It asks first, because any site can post a form to the share target.
 * @param {{ onFiles: (files: File[]) => void }} props
 */
export function SharedFiles({ onFiles }) {
  const [files, setFiles] = useState(/** @type {File[] | null} */ (null));
  useEffect(() => void takeFromWorker().then(setFiles), []);
  if (!files) return null;
  const close = () => router.go('/', { replace: true });

  if (files.length === 0) {
    return html`<${Dialog} title="No files arrived" onClose=${close}><p>Share them again.</p><//>`;
  }
  const names = files.slice(0, NAMES_SHOWN).map(({ name }) => name);
  if (files.length > NAMES_SHOWN) names.push(`${files.length - NAMES_SHOWN} more`);
  const add = () => {
    onFiles(files);
    close();
  };
  return html`
    <${Dialog} title="Add ${countOf(files.length, 'shared file')}?" onClose=${close}>
      <p><bdi>${formatList(names)}</bdi></p>
      <button type="button" class="button primary" onClick=${add}>Add to my photos</button>
    <//>
  `;
}
