// One try at sending a file, whole or in chunks. Each gives a receipt or fails with a Problem.

import {
  accountHeaders,
  call,
  NO_ANSWER,
  Problem,
  problemOf,
  readAnswer,
  replyTo,
} from '../api/client.js';
import { chunkSize } from './chunk-size.js';

/** @import { DetailedError } from '../vendor/tus.js' */
/** @import { ResumeStore } from './resume-store.js' */
/** @import { Photo, Receipt } from '../api/types.js' */

/**
 * @typedef {object} Attempt
 * @property {string} prefix Before every path: a guest's link, or nothing.
 * @property {string} [replaces] The photo of which this is a new version. Only tus can say so.
 * @property {string} [path] Where the file lies, if it may have companions.
 * @property {string} key The Idempotency-Key, so that a retry after a lost answer adds no copy.
 * @property {ResumeStore} resumeStore
 * @property {AbortSignal} signal
 * @property {(bytes: number) => void} onRequest Told the size of each request's body.
 * @property {(fraction: number) => void} onProgress
 * @property {(fraction: number) => void} onChunk The server has taken one more, and has that much.
 */

/** @param {File} file */
const timeOf = ({ lastModified }) => lastModified > 0 && { modifiedAt: String(lastModified) };

/** @type {(file: File, attempt: Attempt) => Promise<Receipt>} */
export async function sendWhole(file, { prefix, path, key, signal, onRequest, onProgress }) {
  const query = new URLSearchParams({ ...timeOf(file), ...(path && { path }) });
  const request = new XMLHttpRequest(); // fetch reports no upload progress
  const abort = () => request.abort();

  onRequest(file.size);
  signal.addEventListener('abort', abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.open('PUT', `${prefix}/photos/upload/${encodeURIComponent(file.name)}?${query}`);
    const headers = { ...accountHeaders(), 'Idempotency-Key': key };
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.send(file);
  });
  signal.removeEventListener('abort', abort);

  return readAnswer(replyTo(request)).data;
}

let failedLoads = 0;

/**
 * A browser remembers that a module failed to load, so each new try needs a new address.
 * @returns {Promise<typeof import('../vendor/tus.js')>}
 */
const loadTus = () =>
  import(`../vendor/tus.js#${failedLoads}`).catch(() => {
    failedLoads += 1;
    throw new Problem(NO_ANSWER);
  });

/** @param {Error | DetailedError} error */
function problemOfTus(error) {
  const request = 'originalRequest' in error && error.originalRequest?.getUnderlyingObject();
  return request ? problemOf(replyTo(request)) : error;
}

/** @type {(prefix: string, ids: string[]) => Promise<Photo[]>} */
export async function findUploaded(prefix, ids) {
  const list = prefix ? `${prefix}/uploads` : '/photos';
  return (await call('GET', `${list}?ids=${ids.join(',')}&limit=${ids.length}`)).data;
}

/** @type {(prefix: string, uploadId: string) => Promise<Receipt>} */
async function fetchReceipt(prefix, uploadId) {
  const stored = prefix
    ? (await findUploaded(prefix, [uploadId]))[0]
    : (await call('GET', `/uploads/${uploadId}`)).data;
  if (stored?.status !== 'duplicate') return stored;
  const [same] = await findUploaded(prefix, [stored.duplicateOf]);
  return same && { ...same, duplicate: true };
}

/**
 * Deletes an unfinished upload, which frees its share of the quota. If that fails, it expires.
 * @type {(prefix: string, uploadId: string) => Promise<unknown>}
 */
export const abandon = (prefix, uploadId) =>
  fetch(`${prefix}/tus/${uploadId}`, {
    method: 'DELETE',
    headers: { ...accountHeaders(), 'Tus-Resumable': '1.0.0' },
  }).catch(() => {});

/** @type {(file: File, attempt: Attempt) => Promise<Receipt>} */
export async function sendInChunks(file, attempt) {
  const { prefix, replaces, key, resumeStore, signal, onRequest, onProgress, onChunk } = attempt;
  const { Upload } = await loadTus();
  signal.throwIfAborted();

  // Given an endpoint too, the library would start anew after any failed HEAD, even a 502.
  const target = resumeStore.uploadId
    ? { uploadUrl: `${prefix}/tus/${resumeStore.uploadId}` }
    : { endpoint: new URL(`${prefix}/tus/`, location.href).href };
  const upload = new Upload(file, {
    ...target,
    headers: accountHeaders(),
    metadata: {
      filename: file.name,
      ...(replaces && { replaces }),
      ...(attempt.path && { relativePath: attempt.path }),
      ...timeOf(file),
    },
    chunkSize: chunkSize(),
    retryDelays: null,
    storeFingerprintForResuming: false,
    onBeforeRequest(request) {
      if (request.getMethod() === 'POST') request.setHeader('Idempotency-Key', key);
      const left = file.size - Number(request.getHeader('Upload-Offset') ?? file.size);
      onRequest(Math.min(left, upload.options.chunkSize ?? left));
    },
    onUploadUrlAvailable: () => resumeStore.set(upload.url?.split('/').at(-1) ?? ''),
    onProgress: (sent) => onProgress(sent / file.size),
    onChunkComplete(_, accepted) {
      onChunk(accepted / file.size);
      upload.options.chunkSize = chunkSize();
    },
  });

  let abort = () => {};
  await new Promise((resolve, reject) => {
    abort = () => upload.abort().then(() => reject(signal.reason));
    signal.addEventListener('abort', abort);
    upload.options.onSuccess = resolve;
    upload.options.onError = (error) => reject(problemOfTus(error));
    upload.start();
  }).finally(() => signal.removeEventListener('abort', abort));

  onRequest(0);
  const receipt = await fetchReceipt(prefix, resumeStore.uploadId);
  if (receipt) return receipt;
  resumeStore.clear();
  throw new Error('This file arrived, but has been deleted since.');
}
