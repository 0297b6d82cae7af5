// Words for a photo's companions: the clip, RAW file or sidecar that is stacked under it.

import { formatList } from './format.js';

/** @import { Photo } from '../api/types.js' */

const MOST_NAMED = 3;
const VIDEO = /^(MOV|MP4|M4V|MP|MV)$/;
const RAW =
  /^(3FR|ARW|CR2|CR3|CRW|DNG|ERF|IIQ|KDC|MEF|MOS|MRW|NEF|NRW|ORF|PEF|RAF|RAW|RW2|RWL|SR2|SRF|SRW|X3F)$/;

/** @param {{ filename: string }} companion */
function labelOf({ filename }) {
  const extension = filename.match(/\.(\w{1,4})$/)?.[1].toUpperCase() ?? 'FILE';
  if (VIDEO.test(extension)) return 'LIVE';
  return RAW.test(extension) ? 'RAW' : extension;
}

/**
 * A tile's mark, such as "RAW" or "LIVE +1", which names the companion that matters most.
 * @param {Photo} photo
 */
export function companionMark({ companions }) {
  const labels = (companions ?? []).map(labelOf);
  const first = ['RAW', 'LIVE'].find((label) => labels.includes(label)) ?? labels[0] ?? '';
  return labels.length > 1 ? `${first} +${labels.length - 1}` : first;
}

/**
 * What goes along with these photos, as in "with IMG_1.MOV". Empty if nothing does.
 * @param {Photo[]} photos
 */
export function describeCompanions(photos) {
  const names = photos.flatMap(({ companions }) => companions ?? []).map((it) => it.filename);
  if (names.length === 0) return '';
  if (names.length <= MOST_NAMED) return `with ${formatList(names)}`;
  const owner = photos.length === 1 ? 'it' : 'them';
  return `with ${names.length.toLocaleString()} files that came with ${owner}`;
}
