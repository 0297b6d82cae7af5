// The Photos and Favourites pages.
import { OnThisDay } from '../explore/on-this-day.js';
import { useAnswer } from '../lib/answer.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { FilePicker, FolderPicker } from '../upload/file-picker.js';
import { useState } from '../vendor/hooks.js';
import { LayoutSwitch } from './layout-switch.js';
import { MEMBER_ACTIONS } from './member-actions.js';
import { Timeline } from './timeline.js';

/** @import { Action } from '../ui/action-buttons.js' */
/** @import { UploadQueue } from '../upload/queue.js' */

/**
 * A page of the member's own photos.
 * @param {object} props
 * @param {string} props.title
 * @param {Record<string, string>} [props.filters]
 * @param {Action[]} [props.actions]
 * @param {unknown} [props.link] Stands beside the title.
 * @param {boolean} [props.isEager]
 * @param {unknown} props.empty
 * @param {unknown} [props.children]
 */
export function ListPage({
  title,
  filters,
  actions = MEMBER_ACTIONS,
  link,
  isEager,
  empty,
  children,
}) {
  const [count, setCount] = useState(0);
  return html`
    <${PageHead} title=${title} about=${count > 0 ? countOf(count, 'photo') : ''}>${link}<${LayoutSwitch} /><//>
    ${children}
    <${Timeline} filters=${filters} actions=${actions} isEager=${isEager} empty=${empty} onCount=${setCount} />
  `;
}

/** Only those who have archived something are shown the way to it. */
function ArchiveLink() {
  const hasAny = useAnswer('/photos?archived=true&limit=1').data?.length > 0;
  return hasAny && html`<a class="button small quiet" href="/app/archive">Archived photos</a>`;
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
      <a class="button" href="/app/phone">Back up this phone</a>
    <//>
  `;
  return html`<${ListPage} title="Photos" link=${html`<${ArchiveLink} />`} empty=${empty}>
    <${OnThisDay} />
  <//>`;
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
