// Keeps the ids of unfinished uploads in localStorage, so that a file can resume after a reload.

const STORAGE_KEY = 'unfinished-uploads';
const MOST_KEPT = 100;
const SAMPLE_BYTES = 64 << 10;

/** @type {Set<string>} The fingerprints of the files that are being sent. */
const taken = new Set();

/** @returns {Record<string, string>} Upload ids by fingerprint, oldest first. */
function load() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') ?? {};
  } catch {
    return {};
  }
}

/** @type {(fingerprint: string, uploadId: string) => void} */
function save(fingerprint, uploadId) {
  const entries = Object.entries({ ...load(), [fingerprint]: uploadId }).filter(([, id]) => id);
  try {
    localStorage.setItem(
      STORAGE_KEY,
      JSON.stringify(Object.fromEntries(entries.slice(-MOST_KEPT))),
    );
  } catch {
    // Storage is off or full. Uploads then resume only until the next reload.
  }
}

/**
 * The file's name and first bytes. This fails once the file has been changed, moved or deleted.
 * @param {File} file
 */
export async function readSample(file) {
  const sample = new Blob([file.name, file.slice(0, SAMPLE_BYTES)]);
  const bytes = await sample.arrayBuffer().catch(() => {
    throw new Error('This file can no longer be read. If it was changed or moved, add it again.');
  });
  return new Uint8Array(bytes);
}

/**
 * FNV-1a, since a plain-HTTP origin has no crypto.subtle. It leaves no file name in the browser.
 * @param {Uint8Array} bytes
 */
const hash = (bytes) => bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);

/** One file's upload id. Close it when the file is no longer being sent. */
export class ResumeStore {
  uploadId = '';
  #fingerprint = '';

  /**
   * A file that is added twice at once gets a second upload, which is not kept.
   * @param {File} file
   * @param {string} ownerId
   */
  static async open(file, ownerId) {
    const fingerprint = [
      ownerId,
      file.size,
      file.lastModified,
      hash(await readSample(file)),
    ].join();
    const resumeStore = new ResumeStore();
    if (taken.has(fingerprint)) return resumeStore;
    taken.add(fingerprint);
    resumeStore.#fingerprint = fingerprint;
    resumeStore.uploadId = load()[fingerprint] ?? '';
    return resumeStore;
  }

  /** @param {string} uploadId */
  set(uploadId) {
    if (this.#fingerprint && uploadId !== this.uploadId) save(this.#fingerprint, uploadId);
    this.uploadId = uploadId;
  }

  clear() {
    this.set('');
  }

  close() {
    taken.delete(this.#fingerprint);
  }
}
