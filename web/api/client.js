// Calls to the JSON API, and the one error type that they fail with.
import { inPlainWords } from './wording.js';

/** @import { Answer } from './types.js' */
/** @typedef {{ status: number, text: string, header: (name: string) => string | null }} Reply */

export const NO_ANSWER = 0;

/** An HTTP error, or a request that got no answer. Its message is written for a person. */
export class Problem extends Error {
  /** It comes from the server itself, and not from a proxy in front of it. */
  isOurs = false;
  retryAfterMs = 0;

  /**
   * @param {number} status
   * @param {{ code: string, detail: string } | null} [body] Absent when something other than the
   *   server answered, or nothing did.
   */
  constructor(status, body) {
    const otherwise =
      status === NO_ANSWER
        ? 'The server could not be reached. Check your connection, then try again.'
        : `The server gave an unexpected answer (HTTP ${status}). Try again in a moment.`;
    super(body ? inPlainWords(body.code, body.detail) : otherwise);
    this.status = status;
    this.code = body?.code ?? '';
  }
}

/**
 * Fires "unauthorized" for every 401, whichever call met it, and "gone" when a change is refused
 * because its subject is no longer there.
 */
export const refusals = new EventTarget();

/**
 * The account that this tab shows. All tabs share one cookie, so each request names the account,
 * and the server refuses it if the cookie has become another's. The id is kept after a sign-out,
 * since requests of that account may still be waiting to be sent.
 */
export const tabAccount = { id: '' };

/** @returns {Record<string, string>} */
export const accountHeaders = () =>
  tabAccount.id ? { 'X-Sleetgarden-Account': tabAccount.id } : {};

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** A plain-HTTP origin has no crypto.randomUUID. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** @param {string} text */
function parseOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // a proxy's own page
  }
}

/** @type {(reply: Reply) => Problem} */
export function problemOf({ status, text, header }) {
  if (status === 401) refusals.dispatchEvent(new Event('unauthorized'));
  const isOurs = header('Content-Type') === 'application/problem+json';
  const problem = new Problem(status, isOurs ? parseOrNull(text) : null);
  problem.isOurs = isOurs;
  problem.retryAfterMs = Number(header('Retry-After')) * 1000 || 0;
  return problem;
}

/** @type {(request: XMLHttpRequest) => Reply} */
export const replyTo = (request) => ({
  status: request.status,
  text: request.responseText,
  header: (name) => request.getResponseHeader(name),
});

/**
 * Gives the body of a success, and throws a Problem for anything else.
 * @param {Reply} reply
 * @returns {Answer<any>}
 */
export function readAnswer(reply) {
  const { status, text } = reply;
  const body = status === 204 ? { data: null } : parseOrNull(text);
  if (status >= 200 && status < 300 && body) return body;
  throw problemOf(reply);
}

/** @type {Map<string, string>} The Idempotency-Key of each POST whose outcome is not known. */
const unansweredKeys = new Map();

/** @param {unknown} problem */
const mayHaveSucceeded = (problem) =>
  problem instanceof Problem && (!problem.isOurs || problem.code === 'idempotency_key_in_use');

/**
 * A POST that is repeated after a lost answer keeps its Idempotency-Key, so that the server creates
 * nothing twice. Routes that create nothing ignore the key.
 * @type {(path: string, body: object | undefined, headers: Record<string, string>) => Promise<Answer<any>>}
 */
async function postOnce(path, body, headers) {
  const request = JSON.stringify([tabAccount.id, path, body]);
  const key = unansweredKeys.get(request) ?? randomKey();
  unansweredKeys.delete(request);
  try {
    return await callAsAnyone('POST', path, body, { 'Idempotency-Key': key, ...headers });
  } catch (problem) {
    if (mayHaveSucceeded(problem)) unansweredKeys.set(request, key);
    throw problem;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 */
export function call(method, path, body, headers) {
  const allHeaders = { ...accountHeaders(), ...headers };
  if (method === 'POST') return postOnce(path, body, allHeaders);
  // What an unanswered POST made may be what is deleted here, and must then be made anew.
  if (method === 'DELETE') unansweredKeys.clear();
  return callAsAnyone(method, path, body, allHeaders);
}

/**
 * A call that names no account: for signing in, and for asking who is signed in.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 */
export async function callAsAnyone(method, path, body, headers) {
  const reply = await fetch(path, {
    method,
    headers: { ...(body && { 'Content-Type': 'application/json' }), ...headers },
    body: body && JSON.stringify(body),
  })
    .then(async (response) => ({
      status: response.status,
      text: await response.text(),
      header: (/** @type {string} */ name) => response.headers.get(name),
    }))
    .catch(() => ({ status: NO_ANSWER, text: '', header: () => null }));
  if (method !== 'GET' && [404, 410].includes(reply.status))
    refusals.dispatchEvent(new Event('gone'));
  return readAnswer(reply);
}
