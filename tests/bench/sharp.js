// sharp as the peer that makes the same three thumbnails.
import sharp from 'sharp';
import { SIDES } from './photos.js';

sharp.cache(false);

const INSIDE = { fit: 'inside', withoutEnlargement: true };

export const shrink = (image, size) => image.resize(SIDES[size], SIDES[size], INSIDE);

/** `thumbnailer` takes the photo's bytes, and gives a function that makes one size of it. */
export async function measureSharp(thumbnailer, { bytes }) {
  const [cpuBefore, began] = [process.cpuUsage(), performance.now()];
  const make = await thumbnailer(bytes);
  const thumbs = {};
  for (const size of Object.keys(SIDES)) thumbs[size] = await make(size).toBuffer();
  const { user, system } = process.cpuUsage(cpuBefore);
  return { cpuMs: (user + system) / 1000, wallMs: performance.now() - began, thumbs };
}

export const withDefaults = (bytes) => (size) => shrink(sharp(bytes).autoOrient(), size).webp();
