// The files of a folder, without what operating systems and file servers leave in it.

const JUNK =
  /^(\..*|(eh)?thumbs\.db|desktop\.ini|icon\r|__macosx|@eadir|[$#]recycle(\.bin)?|system volume information|lost\+found)$/i;

/** @typedef {{ files: File[], unreadable: string[] }} Contents */

/** @type {WeakMap<File, string>} A dropped file does not know its own path, as a picked one does. */
const droppedPaths = new WeakMap();

/**
 * The file's path from the folder that was chosen, by which the server finds its companions.
 * @param {File} file
 */
export const pathOf = (file) => droppedPaths.get(file) || file.webkitRelativePath || file.name;

/**
 * A picker gives every file below the folder. The folder's own name was chosen, so it may be any.
 * @param {File[]} files
 */
export const withoutJunk = (files) =>
  files.filter(({ webkitRelativePath }) => {
    const [, ...names] = webkitRelativePath.split('/');
    return !names.some((name) => JUNK.test(name));
  });

/** @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} At most a hundred come at a time. */
    const more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    entries.push(...more.filter(({ name }) => !JUNK.test(name)));
  }
}

/** @type {(entry: FileSystemFileEntry) => Promise<File>} */
async function fileOf(entry) {
  const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
  droppedPaths.set(file, entry.fullPath.slice('/'.length));
  return file;
}

/** @type {(entry: FileSystemEntry) => Promise<(File | string)[]>} A name is what cannot be read. */
async function filesIn(entry) {
  try {
    if (entry.isFile) return [await fileOf(/** @type {FileSystemFileEntry} */ (entry))];
    const entries = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
    return (await Promise.all(entries.map(filesIn))).flat();
  } catch {
    return [entry.name];
  }
}

/**
 * Call it while the event is being handled: a browser withdraws the items afterwards.
 * @param {DataTransfer} transfer What was dropped or pasted.
 * @returns {Promise<Contents>}
 */
export async function contentsOf(transfer) {
  const pending = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  const found = (await Promise.all(pending)).flat();
  return {
    files: found.filter((it) => it instanceof File),
    unreadable: found.filter((it) => typeof it === 'string'),
  };
}
