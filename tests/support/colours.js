// Looks at the pictures that the server has made.
import assert from 'node:assert/strict';
import { convert } from './fixtures.js';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];

/** The quarters of a WebP, row by row, must have these colours. */
export function assertQuartersOf(webp, expected) {
  const actual = [...convert('webp:- -sample 2x2! -depth 8 rgba:-', webp)];
  const isNear = expected.flat().every((value, i) => Math.abs(value - actual[i]) <= 16);
  assert.ok(isNear, `${actual} is not near ${expected}`);
}

export const sizeOf = (webp) => `${convert('-ping webp:- -format %wx%h info:', webp)}`;
