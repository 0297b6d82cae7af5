// The page of one album.
import { call } from '../api/client.js';
import { orderOf } from '../api/photos.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { ShareDialog } from '../links/share-dialog.js';
import { router } from '../state/router.js';
import { attempt, toast } from '../state/toasts.js';
import { LayoutSwitch } from '../timeline/layout-switch.js';
import { Timeline } from '../timeline/timeline.js';
import { downloadZip } from '../timeline/zip-action.js';
import { Banner } from '../ui/banner.js';
import { Confirm } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Menu } from '../ui/menu.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Loading } from '../ui/rows.js';
import { FilePicker } from '../upload/file-picker.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';
import { actionsIn } from './album-actions.js';
import { FollowedAlbum } from './followed-album.js';
import { DescriptionDialog, describe, TitleDialog } from './parts.js';
import { memberPath, PeopleDialog } from './people-dialog.js';

/** @import { Session } from '../state/session.js' */
/** @import { UploadQueue } from '../upload/queue.js' */
/** @import { Album } from './types.js' */
/** @typedef {{ album: FollowedAlbum, data: Album, username: string }} HeadProps */

const BACK = { href: '/app/albums', label: 'All albums' };
const LINK_NOTICE =
  'This album has a public link. Anyone who has it can see the photos here, including yours.';

/** @type {(path: string, message: string) => Promise<void>} */
async function deleteAndLeave(path, message) {
  await call('DELETE', path);
  router.go(BACK.href, { replace: true });
  toast(message);
}

/** @type {Record<string, (props: HeadProps & { onClose: () => void }) => unknown>} */
const DIALOGS = {
  link: ({ data, onClose }) => html`<${ShareDialog} albumId=${data.id} onClose=${onClose} />`,
  people: ({ data, onClose }) => html`<${PeopleDialog} album=${data} onClose=${onClose} />`,
  rename: ({ album, data, onClose }) => html`
    <${TitleDialog} heading="Rename album" action="Rename" title=${data.title} onClose=${onClose}
      onSubmit=${(/** @type {string} */ title) => album.change('PATCH', '', { title })} />`,
  describe: ({ album, data, onClose }) => html`
    <${DescriptionDialog} description=${data.description} onClose=${onClose}
      onSubmit=${(/** @type {string} */ description) => album.change('PATCH', '', { description })} />`,
  delete: ({ album, onClose }) => html`
    <${Confirm} title="Delete this album?" action="Delete album" onClose=${onClose}
      onConfirm=${() => deleteAndLeave(album.path, 'Album deleted')}>
      <p>Its photos stay in their owners’ libraries. Its links stop working.</p>
    <//>`,
  leave: ({ data, username, onClose }) => html`
    <${Confirm} title="Leave this album?" action="Leave album" onClose=${onClose}
      onConfirm=${() => deleteAndLeave(memberPath(data, username), 'You have left the album')}>
      <p>The photos that you added leave with you. Only ${data.owner} can let you back in.</p>
    <//>`,
};

/** @param {HeadProps} props */
function Head(props) {
  const { album, data } = props;
  const [asked, setAsked] = useState('');
  const isOwner = data.role === 'owner';
  const Asked = DIALOGS[asked];
  const otherOrder = data.order === 'oldest' ? 'newest' : 'oldest';

  const items = [
    data.photoCount > 0 && {
      label: 'Download all',
      icon: 'download',
      onClick: () => attempt(() => downloadZip('', { albumId: data.id })),
    },
    isOwner && { label: 'Rename', icon: 'edit', onClick: () => setAsked('rename') },
    isOwner && {
      label: data.description ? 'Edit description' : 'Add a description',
      icon: 'file',
      onClick: () => setAsked('describe'),
    },
    isOwner && {
      label: otherOrder === 'oldest' ? 'Show oldest first' : 'Show newest first',
      icon: 'calendar',
      onClick: () => attempt(() => album.change('PATCH', '', { order: otherOrder })),
    },
    isOwner
      ? { label: 'Delete album', icon: 'trash', danger: true, onClick: () => setAsked('delete') }
      : { label: 'Leave album', icon: 'close', danger: true, onClick: () => setAsked('leave') },
  ];

  return html`
    <div class="album-head ${data.role}"><${PageHead} title=${data.title} about=${describe(data)} back=${BACK}>
      ${
        isOwner &&
        html`
          <button type="button" class="button" onClick=${() => setAsked('people')}>
            <${Icon} name="people" />People
          </button>
          <button type="button" class="button" onClick=${() => setAsked('link')}>
            <${Icon} name="link" />Share link
          </button>`
      }
      <${LayoutSwitch} />
      <${Menu} label="Album options" items=${items} />
    <//></div>
    ${data.description && html`<p class="album-description written" dir="auto">${data.description}</p>`}
    ${Asked && html`<${Asked} ...${props} onClose=${() => setAsked('')} />`}
  `;
}

/** @param {{ album: FollowedAlbum }} props */
function Absent({ album }) {
  if (!album.isGone && !album.error) return html`<${Loading} />`;
  return html`
    <${PageHead} title="Album" back=${BACK} />
    ${
      album.isGone
        ? html`<${Notice} icon="album" title="There is no such album"
            text="It has been deleted, or it is not shared with you." />`
        : html`<${Notice} icon="warning" title="The album could not be loaded" text=${album.error}>
            <button type="button" class="button" onClick=${() => album.reload()}>Try again</button>
          <//>`
    }
  `;
}

/** @param {{ id: string, queue: UploadQueue, session: Session }} props */
export function AlbumPage({ id, queue, session }) {
  const [album] = useState(() => new FollowedAlbum(id));
  const { data } = album;
  const mayAdd = data !== null && data.role !== 'view';
  useChanges(album);
  useLayoutEffect(() => {
    album.reload();
    return album.follow();
  }, [album]);
  useLayoutEffect(() => {
    queue.album = mayAdd ? data : undefined;
    return () => {
      queue.album = undefined;
    };
  }, [queue, mayAdd, data]);

  if (!data) return html`<${Absent} album=${album} />`;
  const empty = mayAdd
    ? html`<${Notice} icon="album" title="This album is empty"
        text="Upload photos here, or select some in your library and add them.">
        <${FilePicker} label="Upload photos" onFiles=${(/** @type {File[]} */ it) => queue.add(it)} />
        <a class="button" href="/">Go to your library</a>
      <//>`
    : html`<${Notice} icon="album" title="This album is empty"
        text="The photos that ${data.owner} adds will show here." />`;

  return html`
    <${Head} album=${album} data=${data} username=${session.data?.user?.username} />
    ${data.hasLink && data.role !== 'owner' && html`<${Banner} text=${LINK_NOTICE} />`}
    <${Timeline} filters=${{ album: id, ...orderOf(data) }} actions=${actionsIn(album)} empty=${empty} />
  `;
}
