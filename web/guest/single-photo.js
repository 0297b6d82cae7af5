// What a link to a single photo shows.
import { isReady, isSettled } from '../api/photos.js';
import { untitledHeading, whyNoDownload } from '../lib/file-text.js';
import { formatSize } from '../lib/format.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { formatTaken } from '../lib/photo-date.js';
import { Collection } from '../state/collection.js';
import { closePhoto, openPhoto, router } from '../state/router.js';
import { FileFace } from '../timeline/file-face.js';
import { MotionMark } from '../timeline/motion-mark.js';
import { Viewer } from '../timeline/timeline.js';
import { Icon } from '../ui/icon.js';
import { Failure, Loading } from '../ui/rows.js';
import { Thumbnail } from '../ui/thumbnail.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';

/** @import { Photo, ReadyPhoto } from '../api/types.js' */

/** @param {{ photo: ReadyPhoto }} props */
function Picture({ photo }) {
  const { width, height } = photo;
  const scale = Math.min(innerWidth / width, innerHeight / height);
  return html`
    <${Thumbnail} photo=${photo} box=${{ width: width * scale, height: height * scale }} />
    <${MotionMark} photo=${photo} />
  `;
}

/** @param {{ photo: Photo }} props */
function Download({ photo }) {
  if (!photo.downloadable) {
    // Nobody misses the download of a picture that they can see.
    const isExpected = photo.originalUrl || !isReady(photo);
    return isExpected && html`<p class="note">${whyNoDownload(photo)}</p>`;
  }
  return html`<a class="button" href=${photo.originalUrl} download=${photo.filename}>
    <${Icon} name="download" />Download (${formatSize(photo.size)})
  </a>`;
}

/** @param {{ photo: Photo }} props */
function Figure({ photo }) {
  const { caption, takenAt } = photo;
  const { width, height } = isReady(photo) ? photo : { width: 240, height: 200 };
  return html`
    <figure class="guest-photo">
      <div class="tile" style=${{ '--ratio': String(width / height), '--width': `${width}px` }}>
        <${isReady(photo) ? Picture : FileFace} photo=${photo} />
        <button type="button" class="tile-open" aria-label=${photo.filename}
          onClick=${() => openPhoto(photo.id)} />
      </div>
      <figcaption>
        ${caption && html`<p class="written" dir="auto">${caption}</p>`}
        ${takenAt && html`<small>${formatTaken(photo)}</small>`}
        <${Download} photo=${photo} />
      </figcaption>
    </figure>
  `;
}

/** @param {{ prefix: string, onHeading: (heading: string) => void }} props */
export function SinglePhoto({ prefix, onHeading }) {
  const [collection] = useState(() => new Collection(prefix, {}));
  useChanges(collection);
  useChanges(router);
  useLayoutEffect(() => collection.start(), [collection]);

  const photo = collection.at(0);
  const heading = photo ? untitledHeading(photo) : '';
  useLayoutEffect(() => onHeading(heading), [heading]);

  if (photo && isSettled(photo)) {
    return html`
      <${Figure} photo=${photo} />
      ${
        router.query.has('photo') &&
        html`<${Viewer} id=${photo.id} collection=${collection} actions=${[]} onClose=${closePhoto}
          onReveal=${() => {}} onShow=${() => {}} />`
      }
    `;
  }
  if (collection.error) return html`<${Failure} text=${collection.error} />`;
  if (!collection.months) return html`<${Loading} />`;
  return html`<p class="rows-note">This photo is no longer here.</p>`;
}
