// Moves photos into and out of the archive, which keeps them out of the timeline.
import { editPhoto } from '../api/photos.js';
import { countOf } from '../lib/format.js';
import { photosEdited } from '../state/changes.js';
import { toast } from '../state/toasts.js';

/** @import { Photo } from '../api/types.js' */

/** @type {(photos: Photo[], archived: boolean) => Promise<void>} */
async function editEach(photos, archived) {
  try {
    for (const { id } of photos) await editPhoto(id, { archived });
  } finally {
    photosEdited();
  }
}

/** @type {(photos: Photo[], archived: boolean) => Promise<void>} */
export async function setArchived(photos, archived) {
  await editEach(photos, archived);
  toast(`${countOf(photos.length, 'photo')} moved to the ${archived ? 'archive' : 'timeline'}`, {
    label: 'Undo',
    run: () => editEach(photos, !archived),
  });
}
