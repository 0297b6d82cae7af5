// Previews of files that the server has no thumbnail of yet. A decoded 20-megapixel photo takes
// 80 MB, so they are shrunk one at a time, in a worker, and only the small copy is kept.

import { useEffect, useState } from '../vendor/hooks.js';

/** @typedef {{ file: File, deliver: (preview: Blob) => void }} Job */

/** @type {Set<Job>} */
const jobs = new Set();
let working = false;

/** @type {(worker: Worker, file: File) => Promise<Blob | null>} */
const ask = (worker, file) =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
    worker.postMessage(file);
  });

async function work() {
  working = true;
  const worker = new Worker(new URL('./preview-worker.js', import.meta.url));
  try {
    for (const job of jobs) {
      const preview = await ask(worker, job.file);
      if (jobs.delete(job) && preview) job.deliver(preview);
    }
  } catch {
    jobs.clear(); // the worker did not load, so these rows keep their icons
  }
  worker.terminate();
  working = false;
}

/**
 * The URL of a preview, once there is one.
 * @param {File | undefined} file
 */
export function usePreview(file) {
  const [url, setUrl] = useState('');
  useEffect(() => {
    if (!file?.type.startsWith('image/')) return;
    let made = '';
    /** @param {Blob} preview */
    const deliver = (preview) => {
      made = URL.createObjectURL(preview);
      setUrl(made);
    };
    const job = { file, deliver };
    jobs.add(job);
    if (!working) work();

    return () => {
      jobs.delete(job);
      URL.revokeObjectURL(made);
      setUrl('');
    };
  }, [file]);
  return url;
}
