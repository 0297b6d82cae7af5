// Words for a file that has no thumbnail, and for one that cannot be downloaded.

/** @import { Photo } from '../api/types.js' */
/** @import { IconName } from '../ui/icon.js' */

/** @type {[RegExp, string, IconName][]} By content type. The first that matches is used. */
const TYPES = [
  [/^audio\//, 'Sound recording', 'sound'],
  [/^video\//, 'Video', 'play'],
  [/^image\/svg/, 'Drawing', 'picture'],
  [/^image\//, 'Picture', 'picture'],
  [/pdf$/, 'PDF document', 'file'],
  [/postscript$/, 'Document', 'file'],
  [/zip$|rar$|compressed$/, 'Archive', 'folder'],
  [/html$/, 'Web page', 'file'],
  [/^text\//, 'Text file', 'file'],
];

/** Office documents are zip archives inside, which is not what their owners know them as. */
const OFFICE_NAME = /\.(docx|xlsx|pptx|od[tsp]|pages|numbers|key|epub)$/i;

/** @type {(photo: Photo) => { label: string, icon: IconName }} */
export function fileType({ contentType, filename }) {
  if (contentType === 'application/zip' && OFFICE_NAME.test(filename)) {
    return { label: 'Document', icon: 'file' };
  }
  const [, label = 'File', icon = 'file'] =
    TYPES.find(([pattern]) => pattern.test(contentType ?? '')) ?? [];
  return { label, icon };
}

/**
 * A heading for a file that has no title, such as "A photo" or "A sound recording".
 * @param {Photo} photo
 */
export function untitledHeading(photo) {
  const { label } = fileType(photo);
  const noun =
    label === 'Picture' ? 'photo' : label.replace(/^.(?=[a-z])/, (it) => it.toLowerCase());
  return `${/^[aeiou]/.test(noun) ? 'An' : 'A'} ${noun}`;
}

/**
 * Why this viewer cannot download a photo. Empty if they can.
 * @param {Photo} photo
 */
export function whyNoDownload({ downloadable, originalUrl, status, reason }) {
  if (!originalUrl) return 'This link does not allow downloads.';
  if (downloadable) return '';
  if (reason === 'payload_missing') return 'The original is missing from the server.';
  if (!['ready', 'failed'].includes(status) || reason === 'unscannable') {
    return 'It cannot be downloaded, because it has not passed the virus scan.';
  }
  return 'It cannot be downloaded here. It may say where it was made, and this link hides places.';
}
