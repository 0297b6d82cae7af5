// The Explore page: the places, people and tags of a library, each leading to its photos.
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Failure, Loading, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { Cover, searchAddress } from './parts.js';

/** @import { Listing } from '../state/listing.js' */
/** @import { IconName } from '../ui/icon.js' */
/** @import { CoverPhoto } from './parts.js' */

/**
 * @typedef {object} Entry A town, a person or a tag.
 * @property {string} name
 * @property {number} count
 * @property {CoverPhoto | null} cover
 * @property {number} [id] Only a town has this and the next.
 * @property {string | null} [country]
 */

/**
 * @typedef {object} Topic
 * @property {string} heading
 * @property {IconName} icon
 * @property {string} path
 * @property {(entry: Entry) => Record<string, string>} filtersOf
 */

const SHOWN_AT_FIRST = 12;
const PER_PAGE = 96;

/** @type {Topic[]} */
const TOPICS = [
  {
    heading: 'Places',
    icon: 'place',
    path: '/towns',
    filtersOf: ({ id, name }) => ({ town: String(id), label: name }),
  },
  { heading: 'People', icon: 'user', path: '/people', filtersOf: ({ name }) => ({ person: name }) },
  { heading: 'Tags', icon: 'tag', path: '/tags', filtersOf: ({ name }) => ({ tag: name }) },
];

/** @type {{ href: string, icon: IconName, title: string }[]} */
const SHORTCUTS = [
  { href: '/app/map', icon: 'map', title: 'Map' },
  { href: '/app/look-alikes', icon: 'copy', title: 'Look-alikes' },
  { href: searchAddress({ screenshot: 'true' }), icon: 'feed', title: 'Screenshots' },
  { href: searchAddress({ kind: 'document' }), icon: 'file', title: 'Documents' },
];

/** @param {{ topic: Topic, listing: Listing<Entry> }} props */
function Section({ topic: { heading, icon, filtersOf }, listing }) {
  const [isExpanded, setExpanded] = useState(false);
  const { items, next, error } = listing;
  const shown = (isExpanded ? items : items?.slice(0, SHOWN_AT_FIRST)) ?? [];
  const hasMore = next || shown.length < (items?.length ?? 0);
  const showMore = () => (isExpanded ? listing.loadMore() : setExpanded(true));
  if (shown.length === 0 && !error) return null;

  /** @param {Entry} entry */
  const draw = (entry) => html`
    <li key=${entry.id ?? entry.name}>
      <a href=${searchAddress(filtersOf(entry))}>
        <${Cover} photo=${entry.cover} icon=${icon} />
        <bdi title=${entry.name}>${entry.name}</bdi>
        <small>${[countOf(entry.count, 'photo'), entry.country].filter(Boolean).join(' · ')}</small>
      </a>
    </li>
  `;

  return html`
    <section class="explore-section" aria-label=${heading}>
      <h2>${heading}</h2>
      <ul>${shown.map(draw)}</ul>
      <${Failure} text=${error} />
      ${error && html`<button type="button" class="button small" onClick=${() => listing.reload()}>Try again</button>`}
      ${hasMore && html`<button type="button" class="button small" onClick=${showMore}>More ${heading.toLowerCase()}</button>`}
    </section>
  `;
}

export function ExplorePage() {
  const listings = TOPICS.map(({ path }) => useListing(`${path}?limit=${PER_PAGE}`));

  // The sections appear together, so that none is pushed down by a slower one above it.
  const isLoaded = listings.every(({ items, error }) => items || error);
  return html`
    <${PageHead} title="Explore" />
    <div class="actions explore-shortcuts">
      ${SHORTCUTS.map(
        ({ href, icon, title }) =>
          html`<a class="button" href=${href}><${Icon} name=${icon} />${title}</a>`,
      )}
    </div>
    ${
      isLoaded
        ? TOPICS.map((topic, n) => html`<${Section} topic=${topic} listing=${listings[n]} />`)
        : html`<${Loading} />`
    }
    ${
      listings.every(({ items }) => items?.length === 0) &&
      html`<${Notice} icon="explore" title="No places, people or tags yet"
        text="Photos that know where they were taken appear here by their town. You can add places, people and tags in a photo’s details." />`
    }
  `;
}
