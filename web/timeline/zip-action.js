// Downloads several photos as one zip file.
import { call } from '../api/client.js';
import { idsOf, inBatches } from '../api/photos.js';
import { countOf, formatSize } from '../lib/format.js';
import { toast } from '../state/toasts.js';

/** @import { Action } from '../ui/action-buttons.js' */

const IDS_PER_CALL = 5000;

/** @param {string} href */
const save = (href) => Object.assign(document.createElement('a'), { href, download: '' }).click();

/**
 * @param {string} prefix
 * @param {{ photoIds?: string[], albumId?: string }} contents Neither is all that a link shows.
 */
export async function downloadZip(prefix, { photoIds, albumId }) {
  const [first, ...rest] = inBatches(photoIds ?? [], IDS_PER_CALL);
  let zip = (await call('POST', `${prefix}/zips`, { photoIds: first, albumId })).data;
  for (const more of rest) {
    zip = (await call('POST', `${prefix}/zips/${zip.id}/photos`, { photoIds: more })).data;
  }
  save(zip.url);
  toast(`Downloading ${countOf(zip.count, 'file')}, ${formatSize(zip.size)}`);
}

/** @type {(prefix: string) => Action} One photo comes as itself, and several as a zip. */
export const zipAction = (prefix) => ({
  label: 'Download',
  icon: 'download',
  notInViewer: true,
  applies: (photos) => photos.some(({ downloadable }) => downloadable),
  run(photos) {
    const [{ originalUrl }] = photos;
    if (photos.length === 1 && originalUrl) return save(originalUrl);
    return downloadZip(prefix, { photoIds: idsOf(photos) }); // a note in it names any left out
  },
});
