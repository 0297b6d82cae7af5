// The full-window viewer. stage.js shows the slides, and this file adds the controls.
import { isMine, isReady, isUnfinished } from '../api/photos.js';
import { canRotate, rotatePhotos } from '../edits/apply.js';
import { failureAdvice } from '../lib/failure-text.js';
import { whyNoDownload } from '../lib/file-text.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { formatTaken } from '../lib/photo-date.js';
import { detailsView } from '../state/preference.js';
import { openPhoto } from '../state/router.js';
import { attempt, toast } from '../state/toasts.js';
import { ActionButtons } from '../ui/action-buttons.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { Notice } from '../ui/notice.js';
import { Toasts } from '../ui/toasts.js';
import { QueueContext } from '../upload/queue-context.js';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from '../vendor/hooks.js';
import { Details } from './details.js';
import { FileView } from './file-view.js';
import { Footnote } from './footnote.js';
import { useRun } from './run.js';
import { Stage } from './stage.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Action } from '../ui/action-buttons.js' */
/** @import { Collection } from '../state/collection.js' */
/** @import { UploadQueue } from '../upload/queue.js' */

const SLIDE_MS = 4000;

/** @type {(photo: Photo, queue: UploadQueue) => void} */
function chooseReplacement({ id }, queue) {
  const input = Object.assign(document.createElement('input'), { type: 'file' });
  input.onchange = () => {
    queue.add([...(input.files ?? [])], { replaces: id });
    toast('The new file takes this one’s place once it is ready. The old one is kept.');
  };
  input.click();
}

/** @param {{ photo?: Photo, error: string }} props */
function Absence({ photo, error }) {
  if (!photo && !error) return null;
  const waiting = photo && isUnfinished(photo) && 'It will appear here once it has been processed.';
  return html`<${Notice} icon="picture" title="This photo cannot be shown"
    text=${waiting || (photo && failureAdvice(photo)) || error} />`;
}

/**
 * One photo of a collection at a time, over the whole window.
 * @param {object} props
 * @param {string} props.id
 * @param {Collection} props.collection
 * @param {Action[]} props.actions
 * @param {(position: number) => void} props.onReveal The timeline follows, and so loads what is near.
 * @param {(id: string) => void} props.onShow
 * @param {() => void} props.onClose
 */
export function Viewer({ id, collection, actions, onReveal, onShow, onClose }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const slides = useRef(/** @type {HTMLElement | null} */ (null));
  const stage = useRef(/** @type {Stage | null} */ (null));
  const queue = useContext(QueueContext);
  const [isPlaying, setPlaying] = useState(false);
  const [isBare, setBare] = useState(false);
  const { photo, run, index, error, hasGone } = useRun(id, collection, onReveal);
  const [previous, next] = index < 0 ? [] : [run[index - 1], run[index + 1]];
  useChanges(detailsView);

  useLayoutEffect(() => {
    const element = /** @type {HTMLDialogElement} */ (dialog.current);
    element.showModal();
    element.focus();
    const listener = {
      onMove: openPhoto,
      onTap: () => setBare((last) => !last),
      onClosed: onClose,
    };
    stage.current = new Stage(/** @type {HTMLElement} */ (slides.current), listener);
    return () => {
      stage.current?.close();
      element.close();
    };
  }, []);
  useLayoutEffect(() => {
    if (index >= 0) stage.current?.show(run, index);
  }, [run, index]);
  useLayoutEffect(() => onShow(id), [id]);
  useEffect(() => {
    if (!hasGone) return;
    toast('That photo is no longer here.');
    onClose();
  }, [hasGone]);

  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => {
      if (stage.current?.video?.paused === false) return;
      if (next) openPhoto(next.id);
      else setPlaying(false);
    }, SLIDE_MS);
    return () => clearInterval(timer);
  }, [isPlaying, id, next?.id]);

  const leave = () => stage.current?.leave();
  const zoom = () => stage.current?.toggleZoom();
  const togglePlaying = () => setPlaying(!isPlaying);
  const toggleDetails = () => detailsView.toggle();
  const [back, forward] = [previous, next].map((it) => () => it && openPhoto(it.id));
  const isEditable = photo && isMine(photo) && !photo.deletedAt;
  const [rotateRight, rotateLeft] = [90, 270].map(
    (degrees) =>
      isEditable && canRotate(photo) && (() => attempt(() => rotatePhotos([photo], degrees))),
  );
  const hasDetails = photo && detailsView.isOn && !isPlaying;
  useShortcuts(
    {
      ArrowLeft: back,
      ArrowRight: forward,
      Escape: isPlaying ? togglePlaying : leave,
      z: zoom,
      s: togglePlaying,
      i: toggleDetails,
      ']': rotateRight && ((event) => event.repeat || rotateRight()),
      '[': rotateLeft && ((event) => event.repeat || rotateLeft()),
    },
    dialog,
  );

  /** @param {Action} action */
  function onDone({ removes }) {
    if (!removes) return;
    const neighbour = next ?? previous;
    if (neighbour) openPhoto(neighbour.id);
    else onClose();
  }

  const more = [
    run.length > 1 && { label: 'Slideshow', icon: 'play', onClick: togglePlaying },
    rotateLeft && { label: 'Rotate left', icon: 'rotateLeft', onClick: rotateLeft },
    isEditable &&
      queue && {
        label: 'Replace with another file',
        icon: 'replace',
        onClick: () => chooseReplacement(photo, queue),
      },
  ];
  const tools =
    photo &&
    html`
      <div class="viewer-caption" aria-live="polite">
        <bdi class="file-name" title=${photo.filename}>${photo.filename}</bdi>
        ${photo.takenAt && html`<time datetime=${photo.takenAt}>${formatTaken(photo)}</time>`}
      </div>
      ${isPlaying && html`<${IconButton} icon="pause" label="Stop the slideshow" onClick=${togglePlaying} />`}
      ${isReady(photo) && html`<${IconButton} icon="zoom" label="Zoom" kind="viewer-zoom" onClick=${zoom} />`}
      ${rotateRight && !isPlaying && html`<${IconButton} icon="rotateRight" label="Rotate right" onClick=${rotateRight} />`}
      ${
        photo.originalUrl &&
        photo.downloadable &&
        html`<a class="icon-button" href=${photo.originalUrl} download=${photo.filename}
          aria-label="Download" title="Download"><${Icon} name="download" /></a>`
      }
      ${
        photo.originalUrl &&
        !photo.downloadable &&
        html`<${IconButton} icon="download" label="Download" aria-disabled="true"
          onClick=${() => toast(whyNoDownload(photo))} />`
      }
      <${IconButton} icon="info" label="Details" aria-expanded=${Boolean(hasDetails)} onClick=${toggleDetails} />
      <${ActionButtons} actions=${actions.filter(({ notInViewer }) => !notInViewer)} photos=${[photo]}
        more=${more} onDone=${onDone} />
    `;

  return html`
    <dialog class="viewer" ref=${dialog} tabindex="-1" aria-label="Photo viewer"
      onClose=${() => dialog.current && onClose()}>
      <div class="viewer-main ${isBare ? 'bare' : ''} ${isPlaying ? 'playing' : ''}">
        <div class="viewer-slides" ref=${slides} />
        ${photo?.status === 'failed' && html`<${FileView} key=${id} photo=${photo} />`}
        ${index < 0 && html`<${Absence} photo=${photo} error=${error} />`}
        <div class="viewer-bar"><${IconButton} icon="back" label="Close" onClick=${leave} />${tools}</div>
        <${IconButton} icon="previous" label="Previous" kind="viewer-previous" aria-disabled=${!previous} onClick=${back} />
        <${IconButton} icon="next" label="Next" kind="viewer-next" aria-disabled=${!next} onClick=${forward} />
        ${photo && !hasDetails && html`<${Footnote} photo=${photo} />`}
      </div>
      ${hasDetails && html`<${Details} key=${id} photo=${photo} isMember=${!collection.prefix} onClose=${toggleDetails} />`}
      <${Toasts} />
    </dialog>
  `;
}
