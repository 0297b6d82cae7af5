// What a member can do with photos.

import { changePhotos, IDS_PER_BATCH, idsOf, isMine, isSettled } from '../api/photos.js';
import { describeCompanions } from '../lib/companions.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { lazy } from '../shell/lazy.js';
import { photosEdited } from '../state/changes.js';
import { toast } from '../state/toasts.js';
import { zipAction } from './zip-action.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Action } from '../ui/action-buttons.js' */

/** On a narrower screen the selection's bar is full without that button. */
const ROOM_FOR_EDIT_PIXELS = 520;

const AddToAlbumDialog = lazy(
  () => import('../albums/add-dialog.js').then((it) => it.AddToAlbumDialog),
  ['albums'],
);
const EditDialog = lazy(
  () => import('../edits/edit-dialog.js').then((it) => it.EditDialog),
  ['edits'],
);
const ShareDialog = lazy(
  () => import('../links/share-dialog.js').then((it) => it.ShareDialog),
  ['links', 'copy-field'],
);

/** @param {Photo[]} photos */
export async function moveToTrash(photos) {
  const ids = idsOf(photos);
  const { count } = await changePhotos('trash', ids);
  const undo = () => changePhotos('restore', ids).finally(photosEdited);
  const along = describeCompanions(photos);
  toast(`${countOf(count, 'photo')} moved to the trash${along && `, ${along}`}`, {
    label: 'Undo',
    run: undo,
  });
}

/** @type {Action[]} */
export const MEMBER_ACTIONS = [
  {
    label: 'Share',
    icon: 'share',
    applies: (photos) =>
      photos.length <= IDS_PER_BATCH && photos.every(isMine) && photos.some(isSettled),
    dialog: (photos, onClose) =>
      html`<${ShareDialog} photoIds=${idsOf(photos)} onClose=${onClose} />`,
  },
  {
    label: 'Add to album',
    icon: 'plus',
    key: 'a',
    applies: (photos) => photos.every(isMine),
    dialog: (photos, onClose, onDone) =>
      html`<${AddToAlbumDialog} photoIds=${idsOf(photos)} onClose=${onClose} onDone=${onDone} />`,
  },
  {
    label: 'Edit',
    icon: 'edit',
    key: 'e',
    notInViewer: true,
    get inMenu() {
      return innerWidth < ROOM_FOR_EDIT_PIXELS;
    },
    applies: (photos) => photos.every(isMine),
    dialog: (photos, onClose, onDone) =>
      html`<${EditDialog} photos=${photos} onClose=${onClose} onDone=${onDone} />`,
  },
  {
    label: 'Add to favourites',
    icon: 'heart',
    key: 'f',
    applies: (photos) => photos.some(({ favourite }) => !favourite),
    run: (photos) => changePhotos('favourite', idsOf(photos)),
  },
  {
    label: 'Remove from favourites',
    icon: 'heart',
    key: 'f',
    isOn: true,
    applies: (photos) => photos.every(({ favourite }) => favourite),
    run: (photos) => changePhotos('unfavourite', idsOf(photos)),
  },
  zipAction(''),
  {
    label: 'Move to trash',
    icon: 'trash',
    key: 'Delete',
    removes: true,
    applies: (photos) => photos.every(isMine),
    run: moveToTrash,
  },
];
