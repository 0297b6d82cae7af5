// The Photos and Favourites pages.
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { FilePicker, FolderPicker } from '../upload/file-picker.js';
import { useState } from '../vendor/hooks.js';
import { LayoutSwitch } from './layout-switch.js';
import { MEMBER_ACTIONS } from './member-actions.js';
import { Timeline } from './timeline.js';

/** @import { UploadQueue } from '../upload/queue.js' */

/**
 * A page of the member's own photos.
 * @param {{ title: string, filters?: Record<string, string>, empty: unknown, children?: unknown }} props
 */
export function ListPage({ title, filters, empty, children }) {
  const [count, setCount] = useState(0);
  return html`
    <${PageHead} title=${title} about=${count > 0 ? countOf(count, 'photo') : ''}><${LayoutSwitch} /><//>
    ${children}
    <${Timeline} filters=${filters} actions=${MEMBER_ACTIONS} empty=${empty} onCount=${setCount} />
  `;
}

/** @param {{ queue: UploadQueue }} props */
export function PhotosPage({ queue }) {
  /** @param {File[]} files */
  const add = (files) => queue.add(files);
  const empty = html`
    <${Notice} icon="picture" title="No photos yet"
      text="Drop photos anywhere on this page, or choose them from your device.">
      <${FilePicker} label="Choose photos" onFiles=${add} />
      <${FolderPicker} label="Choose a folder" onFiles=${add} />
    <//>
  `;
  return html`<${ListPage} title="Photos" empty=${empty} />`;
}

export function FavouritesPage() {
  const empty = html`<${Notice} icon="heart" title="No favourites yet"
    text="Open a photo or select a few, and press the heart to keep them here." />`;
  return html`<${ListPage} title="Favourites" filters=${{ favourite: 'true' }} empty=${empty} />`;
}

/** @param {{ name: string }} props */
export function PartnerPage({ name }) {
  const empty = html`<${Notice} icon="picture" title="No photos yet" text="Those that ${name} adds will appear here." />`;
  return html`<${ListPage} title="${name}’s library" filters=${{ owner: name }} empty=${empty} />`;
}
