// The actions on photos that an album's page offers.
import { idsOf, inBatches, isMine, isReady } from '../api/photos.js';
import { countOf } from '../lib/format.js';
import { photosChanged } from '../state/changes.js';
import { toast } from '../state/toasts.js';
import { MEMBER_ACTIONS } from '../timeline/member-actions.js';
import { linkConsent } from './link-consent.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Action } from '../ui/action-buttons.js' */
/** @import { FollowedAlbum } from './followed-album.js' */

/**
 * What can be done with the photos of an album.
 * @type {(album: FollowedAlbum) => Action[]}
 */
export function actionsIn(album) {
  const role = album.data?.role;

  /** @type {(subpath: string, photos: Photo[]) => Promise<void>} */
  async function send(subpath, photos) {
    for (const photoIds of inBatches(idsOf(photos))) {
      await album.change('POST', subpath, { photoIds });
    }
  }

  /** @param {Photo[]} photos */
  async function putBack(photos) {
    if (album.data && (await linkConsent.mayAddTo(album.data))) await send('/photos', photos);
  }

  /** @param {Photo[]} photos Only its owner can put a photo back. */
  async function remove(photos) {
    const undo = { label: 'Undo', run: () => putBack(photos).finally(photosChanged) };
    const isUndoable = role !== 'view' && photos.every(isMine);
    await send('/photos/remove', photos);
    toast(
      `${countOf(photos.length, 'photo')} removed from the album`,
      isUndoable ? undo : undefined,
    );
  }

  return [
    ...MEMBER_ACTIONS,
    {
      label: 'Use as cover',
      icon: 'album',
      inMenu: true,
      applies: ([photo, another]) => role === 'owner' && !another && isReady(photo),
      run: ([{ id }]) =>
        album.change('PATCH', '', { coverPhotoId: id }).then(() => toast('Cover changed')),
    },
    {
      label: 'Remove from album',
      icon: 'minus',
      inMenu: true,
      removes: true,
      applies: (photos) => role === 'owner' || photos.every(isMine),
      run: remove,
    },
  ];
}
