// Which page each address shows. All but Photos and Favourites are loaded on first use.

import { html } from '../lib/html.js';
import { router } from '../state/router.js';
import { FavouritesPage, PartnerPage, PhotosPage } from '../timeline/photos-page.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { useEffect } from '../vendor/hooks.js';
import { lazy } from './lazy.js';

/** @param {{ id: string }} props */
function PhotoAddress({ id }) {
  useEffect(() => router.go(`/?photo=${id}`, { replace: true }), [id]);
  return null;
}

const NoSuchPage = () => html`
  <${PageHead} title="Not found" />
  <${Notice} icon="search" title="There is no such page" text="Check the address for a slip.">
    <a class="button primary" href="/">Back to your photos</a>
  <//>
`;

/** @type {[RegExp, unknown][]} */
const PAGES = [
  [/^\/(app\/(photos)?)?$/, PhotosPage],
  [/^\/app\/photos\/(?<id>[\w-]+)$/, PhotoAddress],
  [/^\/app\/favourites$/, FavouritesPage],
  [/^\/app\/library\/(?<name>[\w.@-]+)$/, PartnerPage],
  [/^\/app\/search$/, lazy(() => import('../search/search-page.js').then((it) => it.SearchPage))],
  [
    /^\/app\/archive$/,
    lazy(() => import('../timeline/archive-page.js').then((it) => it.ArchivePage)),
  ],
  [/^\/app\/trash$/, lazy(() => import('../timeline/trash-page.js').then((it) => it.TrashPage))],
  [
    /^\/app\/albums$/,
    lazy(() => import('../albums/albums-page.js').then((it) => it.AlbumsPage), ['albums']),
  ],
  [
    /^\/app\/albums\/(?<id>[\w-]+)$/,
    lazy(
      () => import('../albums/album-page.js').then((it) => it.AlbumPage),
      ['albums', 'links', 'copy-field'],
    ),
  ],
  [
    /^\/app\/explore$/,
    lazy(() => import('../explore/explore-page.js').then((it) => it.ExplorePage), ['explore']),
  ],
  [
    /^\/app\/map$/,
    lazy(
      () => import('../places/map-page.js').then((it) => it.MapPage),
      ['../vendor/leaflet', 'places'],
    ),
  ],
  [
    /^\/app\/look-alikes$/,
    lazy(
      () => import('../look-alikes/look-alikes-page.js').then((it) => it.LookAlikesPage),
      ['look-alikes'],
    ),
  ],
  [
    /^\/app\/links$/,
    lazy(
      () => import('../links/links-page.js').then((it) => it.LinksPage),
      ['links', 'copy-field'],
    ),
  ],
  [
    /^\/app\/account$/,
    lazy(
      () => import('../account/account-page.js').then((it) => it.AccountPage),
      ['account', 'copy-field'],
    ),
  ],
  [
    /^\/app\/phone$/,
    lazy(
      () => import('../account/phone-page.js').then((it) => it.PhonePage),
      ['account', 'copy-field'],
    ),
  ],
  [
    /^\/app\/connect$/,
    lazy(() => import('../account/connect-page.js').then((it) => it.ConnectPage), ['account']),
  ],
];

/** @type {(path: string, props: object) => unknown} */
export function pageAt(path, props) {
  const [pattern, Page] = PAGES.find(([it]) => it.test(path)) ?? [/^/, NoSuchPage];
  return html`<${Page} key=${path} ...${props} ...${pattern.exec(path)?.groups} />`;
}
