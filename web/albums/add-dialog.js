// The dialog that adds photos to an existing or a new album.
import { call } from '../api/client.js';
import { inBatches } from '../api/photos.js';
import { countOf } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { photosChanged } from '../state/changes.js';
import { router } from '../state/router.js';
import { toast } from '../state/toasts.js';
import { Dialog, Field } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { tag } from '../ui/parts.js';
import { Failure, Loading, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { linkConsent } from './link-consent.js';
import { Cover, describe } from './parts.js';

/** @import { Album } from './types.js' */

/** @param {string} text */
const fold = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/**
 * One field both finds an album and names a new one.
 * @param {{ photoIds: string[], onClose: () => void, onDone?: () => void }} props
 */
export function AddToAlbumDialog({ photoIds, onClose, onDone }) {
  const listing = useListing('/albums?limit=1000');
  const [typed, setTyped] = useState('');
  const { run, busy, error } = useAction();
  const title = typed.trim();

  /** @returns {Album[]} */
  const matching = () =>
    (listing.items ?? []).filter(
      (it) => it.role !== 'view' && fold(it.title).includes(fold(title)),
    );
  const findNamed = () => matching().find((album) => album.title === title);
  const [found, named] = [matching(), findNamed()];

  /** Reloads first: the list may not have arrived yet, or a failed try may have made the album. */
  async function findOrCreate() {
    if (!named) await listing.reload();
    return findNamed() ?? (await call('POST', '/albums', { title })).data;
  }

  /** @param {Album} album */
  async function addTo(album) {
    if (!(await linkConsent.mayAddTo(album))) return;
    for (const batch of inBatches(photoIds)) {
      await call('POST', `/albums/${album.id}/photos`, { photoIds: batch });
    }
    photosChanged();
    toast(`${countOf(photoIds.length, 'photo')} added to ${album.title}`, {
      label: 'View',
      run: () => router.go(`/app/albums/${album.id}`),
    });
    onClose();
    onDone?.();
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    run(async () => addTo(await findOrCreate()));
  }

  return html`
    <${Dialog} title="Add to an album" onClose=${onClose}>
      <form class="form" onSubmit=${submit}>
        <${Field} label="Find an album, or name a new one" required maxlength="200" dir="auto"
          onInput=${(/** @type {{ target: HTMLInputElement }} */ { target }) => setTyped(target.value)} />
        <div class="album-choices" aria-busy=${busy}>
          ${
            !named &&
            html`<button type="submit">
              <span class="album-cover new"><${Icon} name="plus" /></span>
              <span><strong>New album</strong> ${title && html`<small><bdi>${title}</bdi></small>`}</span>
            </button>`
          }
          ${found.map(
            (album) => html`
              <button type=${album === named ? 'submit' : 'button'} key=${album.id}
                onClick=${album === named ? undefined : () => run(() => addTo(album))}>
                <${Cover} album=${album} side=${48} />
                <span>
                  <strong><bdi>${album.title}</bdi></strong> <small>${describe({ ...album, hasLink: false })}</small>
                  ${album.hasLink && tag('Has a public link', 'warn')}
                </span>
              </button>
            `,
          )}
          ${!listing.items && !listing.error && html`<${Loading} />`}
        </div>
      </form>
      <${Failure} text=${error || listing.error} />
    <//>
  `;
}
