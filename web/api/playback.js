// Asks the server for a video that this browser can play, and waits while it is being made.

import { call, Problem } from './client.js';

/** @import { Photo } from './types.js' */

const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 3000;

/**
 * The address of a video, or of the moving part of a Live Photo or motion photo.
 * @param {Photo} photo
 */
export const clipUrlOf = ({ playbackUrl, motionUrl }) => playbackUrl ?? motionUrl;

/** @param {Photo} photo */
export const isLive = ({ kind, playbackStatus }) => kind !== 'video' && Boolean(playbackStatus);

/**
 * A long wait should outlast a restart of the server, or a lost connection.
 * @param {unknown} error
 */
const isTransient = (error) =>
  error instanceof Problem && (error.status === 0 || error.status === 429 || error.status >= 500);

/**
 * Puts the photo's playback copy first in line, and gives the photo once it is no longer being
 * prepared. After an abort it gives null.
 * @type {(photo: Photo, signal: AbortSignal) => Promise<Photo | null>}
 */
export async function awaitClip({ statusUrl }, signal) {
  let { data: photo } = await call('POST', `${statusUrl}/playback`);
  for (let pause = FIRST_PAUSE_MS; photo.playbackStatus === 'preparing'; pause *= 1.3) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(pause, LONGEST_PAUSE_MS)));
    if (signal.aborted) break;
    try {
      photo = (await call('GET', statusUrl)).data;
    } catch (error) {
      if (!isTransient(error)) throw error;
    }
  }
  return signal.aborted ? null : photo;
}
