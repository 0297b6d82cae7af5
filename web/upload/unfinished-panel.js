// The panel that names the files whose upload a reload has interrupted.
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { IconButton } from '../ui/icon-button.js';
import { FilePicker } from './file-picker.js';

/** @import { UploadQueue } from './queue.js' */

/** @param {{ queue: UploadQueue }} props */
export function UnfinishedPanel({ queue }) {
  const { count, earlier } = queue.unfinished;
  return html`
    <section class="uploads" aria-label="Unfinished uploads">
      <div class="uploads-head">
        <div>
          <h2>${countOf(count, 'file')} did not finish</h2>
          <p role="status">Choose ${count === 1 ? 'it' : 'them'} again, and the upload resumes where it stopped.</p>
        </div>
        <${IconButton} icon="close" label="Dismiss" onClick=${() => queue.close()} />
      </div>
      <div class="uploads-files unfinished" role="region" aria-label="Files" tabindex="0">
        ${earlier.names.map((name) => html`<bdi class="file-name" title=${name}>${name}</bdi>`)}
        ${earlier.unnamed > 0 && html`<small>and ${earlier.unnamed.toLocaleString()} more</small>`}
      </div>
      <div class="uploads-foot">
        <${FilePicker} label="Choose again" onFiles=${(/** @type {File[]} */ files) => queue.add(files)} />
      </div>
    </section>
  `;
}
