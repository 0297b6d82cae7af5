// How many bytes one request may carry. A proxy tells its limits only by refusing, so the page
// learns them, and every later file of the visit starts from what it has learned.

const LARGEST = 8 << 20;
const SMALLEST = 32 << 10;
const SUCCESSES_BEFORE_DOUBLING = 16;

let ceiling = LARGEST;
let size = LARGEST;
let successes = 0;

export const chunkSize = () => size;

/**
 * A request of that many bytes did not get through. Several such at once halve the size only once.
 * False if no smaller size is left to try.
 * @param {number} bytes
 */
export function shrinkBelow(bytes) {
  successes = 0;
  if (bytes <= SMALLEST) return false;
  while (size >= bytes) size /= 2;
  return true;
}

/**
 * The same for a size that a proxy called too large, which is not tried again.
 * @param {number} bytes
 */
export function stayBelow(bytes) {
  if (!shrinkBelow(bytes)) return false;
  while (ceiling >= bytes) ceiling /= 2;
  return true;
}

/** A bad spell of the network must not slow down the rest of the visit. */
export function noteSuccess() {
  if (++successes % SUCCESSES_BEFORE_DOUBLING === 0) size = Math.min(size * 2, ceiling);
}
