// The part of a link's page where a guest gives their name and uploads photos.
import { countOf, formatSize } from '../lib/format.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Field, Form } from '../ui/dialog.js';
import { FilePicker, FolderPicker } from '../upload/file-picker.js';
import { Uploads } from '../upload/panel.js';
import { UploadQueue } from '../upload/queue.js';
import { useEffect, useLayoutEffect, useRef, useState } from '../vendor/hooks.js';
import { OwnUploads } from './own-uploads.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Info, Visit } from './visit.js' */
/** @typedef {{ visit: Visit, info: Info }} Props */

const FEW_FILES = 50;
const FEW_BYTES = 500 << 20;

/** @param {Info} info */
const audienceOf = ({ kind, allowView, owner }) =>
  kind === 'album' && allowView
    ? 'Everyone with this link will see them.'
    : `They go to ${owner}. This link shows them only to you.`;

/**
 * Says how much more the link accepts, but only once that is little.
 * @param {Info} info
 */
function quotaNoteOf({ filesLeft, bytesLeft }) {
  const [files, size] = [countOf(filesLeft, 'more file'), formatSize(bytesLeft)];
  if (bytesLeft > FEW_BYTES) return filesLeft <= FEW_FILES ? `There is room for ${files}.` : '';
  if (filesLeft > FEW_FILES) return `There is room for ${size} more.`;
  return `There is room for ${files}, of ${size} in all.`;
}

/** @type {(info: Info, bytes: number) => boolean} */
const hasRoom = ({ filesLeft, bytesLeft }, bytes) => filesLeft > 0 && bytesLeft >= bytes;

/**
 * After a refusal the link's budget is stated only if it is the cause, since the owner's library
 * may be what is full.
 * @type {(queue: UploadQueue, info: Info) => string}
 */
function noteOf(queue, info) {
  if (queue.busy) return 'Keep this page open until they are sent.';
  const refused = queue.filesThatLackedRoom;
  if (refused.length === 0) return quotaNoteOf(info);
  if (refused.some(({ size }) => hasRoom(info, size))) return '';
  return `There is room for only ${formatSize(info.bytesLeft)} more.`;
}

/**
 * A queue that lasts as long as the link is open. After each batch the budget is read anew.
 * @param {Props} props
 */
function useQueue({ visit, info }) {
  const [queue] = useState(
    () =>
      new UploadQueue({
        prefix: visit.prefix,
        ownerId: 'guest',
        limit: info.maxFileBytes,
        hasRoomFor: ({ size }) => visit.info !== null && hasRoom(visit.info, size),
      }),
  );
  const { busy } = queue;
  useChanges(queue);
  useEffect(() => () => queue.close(), [queue]);
  useEffect(() => (busy ? () => visit.load() : undefined), [busy, visit]);
  return queue;
}

/**
 * Asks a guest's name, then takes their photos.
 * @param {Props} props
 */
export function Contribution({ visit, info }) {
  const queue = useQueue({ visit, info });
  const [isRenaming, setRenaming] = useState(false);
  const card = useRef(/** @type {Element | null} */ (null));
  const isAsking = !info.guest || isRenaming;
  const isFull = !hasRoom(info, 1);

  // Switching between the name form and the pickers removes the focused control, so the focus is
  // moved. Not at first, though: that would open a phone's keyboard.
  const wasAsking = useRef(isAsking);
  useLayoutEffect(() => {
    const first = card.current?.querySelector(isAsking ? 'input' : 'button');
    if (wasAsking.current !== isAsking && first instanceof HTMLElement) first.focus();
    wasAsking.current = isAsking;
  }, [isAsking]);

  /** @param {Fields} fields */
  const introduce = ({ name }) => visit.introduce(name.trim()).then(() => setRenaming(false));
  /** @param {File[]} files */
  const add = (files) => queue.add(files);

  const asking = html`
    <${Form} action="Continue" onSubmit=${introduce}>
      <${Field} label="Your name" name="name" required maxlength="80" dir="auto" autocomplete="name"
        enterkeyhint="go" defaultValue=${info.guest ?? ''} />
    <//>
  `;
  const taking = html`
    <div class="guest-pickers">
      <${FilePicker} label="Choose photos" onFiles=${add} />
      <${FolderPicker} label="Choose a folder" onFiles=${add} />
    </div>
    <small>
      ${noteOf(queue, info)}${' '}
      Adding as <bdi>${info.guest}</bdi>.${' '}
      <button type="button" class="guest-link" onClick=${() => setRenaming(true)}>Change name</button>
    </small>
  `;

  return html`
    <div class="guest-column">
      <section class="guest-card" ref=${card} aria-labelledby="contribution-title">
        <h2 id="contribution-title">${isFull ? 'This link is full' : 'Add your photos'}</h2>
        <p>${isFull ? `It takes no more files. ${info.owner} can make room for more.` : audienceOf(info)}</p>
        ${!isFull && (isAsking ? asking : taking)}
      </section>
      ${info.guest && html`<${Uploads} queue=${queue} />`}
      ${info.guest && queue.isEmpty && html`<${OwnUploads} prefix=${visit.prefix} />`}
    </div>
  `;
}
