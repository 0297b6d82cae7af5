/** @import { ReadyPhoto } from '../api/types.js' */

const LONGEST_SIDE = { s: 150, m: 600 };
const UNNOTICED_ENLARGEMENT = 1.15;

/**
 * The smallest thumbnail that covers a box sharply on this screen.
 * @param {ReadyPhoto} photo
 * @param {{ width: number, height: number }} box In CSS pixels.
 */
export function thumbnailFor(photo, box) {
  const scale = Math.max(box.width / photo.width, box.height / photo.height) * devicePixelRatio;
  const needed = (Math.max(photo.width, photo.height) * scale) / UNNOTICED_ENLARGEMENT;
  if (needed <= LONGEST_SIDE.s) return photo.thumbs.s;
  return needed <= LONGEST_SIDE.m ? photo.thumbs.m : photo.thumbs.l;
}
