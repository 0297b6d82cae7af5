// What a link to a single photo shows.
import { isReady } from '../api/photos.js';
import { formatSize } from '../lib/format.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { formatTaken } from '../lib/photo-date.js';
import { Collection } from '../state/collection.js';
import { closePhoto, openPhoto, router } from '../state/router.js';
import { MotionMark } from '../timeline/motion-mark.js';
import { Viewer } from '../timeline/timeline.js';
import { Icon } from '../ui/icon.js';
import { Failure, Loading } from '../ui/rows.js';
import { Thumbnail } from '../ui/thumbnail.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';

/** @import { ReadyPhoto } from '../api/types.js' */

/** @param {{ photo: ReadyPhoto }} props */
function Figure({ photo }) {
  const { width, height, caption, takenAt, originalUrl } = photo;
  const scale = Math.min(innerWidth / width, innerHeight / height);
  return html`
    <figure class="guest-photo">
      <div class="tile" style=${{ '--ratio': String(width / height), '--width': `${width}px` }}>
        <${Thumbnail} photo=${photo} box=${{ width: width * scale, height: height * scale }} />
        <${MotionMark} photo=${photo} />
        <button type="button" class="tile-open" aria-label=${photo.filename}
          onClick=${() => openPhoto(photo.id)} />
      </div>
      <figcaption>
        ${caption && html`<p class="written" dir="auto">${caption}</p>`}
        ${takenAt && html`<small>${formatTaken(photo)}</small>`}
        ${
          originalUrl &&
          html`<a class="button" href=${originalUrl} download=${photo.filename}>
            <${Icon} name="download" />Download (${formatSize(photo.size)})
          </a>`
        }
      </figcaption>
    </figure>
  `;
}

/** @param {{ prefix: string }} props */
export function SinglePhoto({ prefix }) {
  const [collection] = useState(() => new Collection(prefix, {}));
  useChanges(collection);
  useChanges(router);
  useLayoutEffect(() => collection.start(), [collection]);

  const photo = collection.at(0);
  if (photo && isReady(photo)) {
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
