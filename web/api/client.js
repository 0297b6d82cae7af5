// Calls to the JSON API, and the one error type that they fail with.

/** @import { Answer } from './types.js' */

export const NO_ANSWER = 0;

/** A refusal, or no answer at all. Its message is written for a person. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} [detail] Absent when something other than the server answered, or nothing did.
   */
  constructor(status, detail) {
    super(
      detail ??
        (status === NO_ANSWER
          ? 'The server could not be reached. Check your connection, then try again.'
          : `The server gave an unexpected answer (HTTP ${status}). Try again in a moment.`),
    );
    this.status = status;
  }
}

/** Fires "unauthorized" for every 401, whichever call met it. */
export const refusals = new EventTarget();

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text */
function parseOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // a proxy's own error page
  }
}

/**
 * Gives the body of a success, and throws a Problem for anything else.
 * @param {number} status
 * @param {string} text
 * @returns {Answer<any>}
 */
export function readAnswer(status, text) {
  const body = status === 204 ? { data: null } : parseOrNull(text);
  if (status >= 200 && status < 300 && body) return body;
  if (status === 401) refusals.dispatchEvent(new Event('unauthorized'));
  throw new Problem(status, body?.detail);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export async function call(method, path, body) {
  const json = body && {
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  };
  const { status, text } = await fetch(path, { method, ...json })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => ({ status: NO_ANSWER, text: '' }));
  return readAnswer(status, text);
}
