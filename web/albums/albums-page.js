// The page that lists a member's albums, and those shared with them.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Loading, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { Cover, describe, TitleDialog } from './parts.js';

/** @import { Album } from './types.js' */

/** @param {{ heading: string, isHeadingShown: boolean, albums: Album[] }} props */
function AlbumGroup({ heading, isHeadingShown, albums }) {
  if (albums.length === 0) return null;
  return html`
    <section class="album-group" aria-label=${heading}>
      ${isHeadingShown && html`<h2>${heading}</h2>`}
      <ul>
        ${albums.map(
          (album) => html`
            <li key=${album.id}>
              <a href="/app/albums/${album.id}">
                <${Cover} album=${album} side=${240} />
                <bdi title=${album.title}>${album.title}</bdi>
                <small>${describe(album)}</small>
              </a>
            </li>
          `,
        )}
      </ul>
    </section>
  `;
}

/** @param {string} title */
async function create(title) {
  const { data } = await call('POST', '/albums', { title });
  router.go(`/app/albums/${data.id}`);
}

export function AlbumsPage() {
  const listing = useListing('/albums?limit=200');
  const [isCreating, setCreating] = useState(false);
  const { items, next, error } = listing;
  const mine = items?.filter(({ role }) => role === 'owner') ?? [];
  const others = items?.filter(({ role }) => role !== 'owner') ?? [];

  /** @param {string} label */
  const creating = (label, tone = '') => html`
    <button type="button" class="button ${tone}" onClick=${() => setCreating(true)}>
      <${Icon} name="plus" />${label}
    </button>
  `;

  return html`
    <${PageHead} title="Albums">${creating('New album')}<//>
    ${!items && !error && html`<${Loading} />`}
    <${AlbumGroup} heading="Yours" isHeadingShown=${others.length > 0} albums=${mine} />
    <${AlbumGroup} heading="Shared with you" isHeadingShown albums=${others} />
    ${
      items?.length === 0 &&
      html`<${Notice} icon="album" title="No albums yet"
        text="Gather the photos of a trip or a party, and share them with people here or by link.">
        ${creating('Create an album', 'primary')}
      <//>`
    }
    ${
      error &&
      html`<${Notice} icon="warning" title="The albums could not be loaded" text=${error}>
        <button type="button" class="button" onClick=${() => listing.reload()}>Try again</button>
      <//>`
    }
    ${
      next &&
      html`<button type="button" class="button" onClick=${() => listing.loadMore()}>Show more</button>`
    }
    ${
      isCreating &&
      html`<${TitleDialog} heading="New album" action="Create album" onSubmit=${create}
        onClose=${() => setCreating(false)} />`
    }
  `;
}
