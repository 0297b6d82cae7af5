// The links to a member's main pages.
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';

const PLACES = [
  { href: '/', icon: 'picture', title: 'Photos' },
  { href: '/app/explore', icon: 'explore', title: 'Explore' },
  { href: '/app/map', icon: 'map', title: 'Map', isInExplore: true },
  { href: '/app/favourites', icon: 'heart', title: 'Favourites' },
  { href: '/app/albums', icon: 'album', title: 'Albums' },
  { href: '/app/links', icon: 'link', title: 'Links' },
  { href: '/app/look-alikes', icon: 'copy', title: 'Look-alikes', isInExplore: true },
  { href: '/app/trash', icon: 'trash', title: 'Trash' },
  { href: '/app/account', icon: 'user', title: 'Account' },
];

/**
 * A column beside the page, or on a phone a row under it.
 * @param {{ path: string }} props
 */
export function Navigation({ path }) {
  const links = PLACES.map(({ href, icon, title, isInExplore }) => {
    const isHere = path === href || path.startsWith(`${href}/`);
    return html`<a href=${href} class=${isInExplore ? 'in-explore' : null}
      aria-current=${isHere ? 'page' : null}><${Icon} name=${icon} />${title}</a>`;
  });
  return html`<nav class="navigation" aria-label="Library">${links}</nav>`;
}
