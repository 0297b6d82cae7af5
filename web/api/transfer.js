// How a file's bytes reach the server. Nothing else in the page knows the protocol.

import { readAnswer } from './client.js';

/** @import { Receipt } from './types.js' */

/**
 * Resolves once the server has stored the file, and fails with a Problem otherwise.
 * @param {File} file
 * @param {{ onProgress: (fraction: number) => void, signal: AbortSignal }} options
 * @returns {Promise<Receipt>}
 */
export async function transfer(file, { onProgress, signal }) {
  const query = file.lastModified > 0 ? `?modifiedAt=${file.lastModified}` : '';
  const request = new XMLHttpRequest(); // fetch reports no upload progress
  const abort = () => request.abort();

  signal.addEventListener('abort', abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.open('PUT', `/photos/upload/${encodeURIComponent(file.name)}${query}`);
    request.send(file);
  });
  signal.removeEventListener('abort', abort);

  return readAnswer(request.status, request.responseText).data;
}
