// Pictures with enough in them to be told apart, for the tests of look-alikes.
import { convert } from './fixtures.js';

/** A JPEG of 640 x 480 that depends only on the seed. `changes` are ImageMagick's arguments. */
export const scene = (seed, changes = '') =>
  convert(`-seed ${seed} -size 40x30 plasma: -resize 640x480! ${changes} -quality 92 jpg:-`);

/** What a messenger makes of a picture: smaller, recompressed, and without metadata. */
export const smallCopy = (bytes, width = 320) =>
  convert(`- -strip -resize ${width} -quality 70 jpg:-`, bytes);
