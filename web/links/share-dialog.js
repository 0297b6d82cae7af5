// The dialogs that create and show links.
import { useAnswer } from '../lib/answer.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Dialog } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Rows, useListing } from '../ui/rows.js';
import { useRef, useState } from '../vendor/hooks.js';
import { LinkCard, titleOf } from './link-card.js';
import { LinkForm } from './link-form.js';
import { LinkRow } from './link-row.js';

/** @import { Link, Target } from './types.js' */

/**
 * Stops offering the link if it expires or is revoked meanwhile.
 * @param {{ link: Link, onClose: () => void }} props
 */
export function LinkDialog({ link, onClose }) {
  const { data, isGone } = useAnswer(`/shares/${link.id}`);
  const ending = isGone ? 'has been revoked' : data?.expired && 'has expired';
  return html`
    <${Dialog} title=${titleOf(link)} onClose=${onClose}>
      ${ending ? html`<p role="status">This link ${ending}.</p>` : html`<${LinkCard} link=${data ?? link} />`}
    <//>
  `;
}

/**
 * Asks for a link's terms, and then shows it.
 * @param {{ heading: string, target: Target, onClose: () => void }} props
 */
export function NewLinkDialog({ heading, target, onClose }) {
  const [link, setLink] = useState(/** @type {Link | null} */ (null));
  if (link) return html`<${LinkDialog} link=${link} onClose=${onClose} />`;
  return html`
    <${Dialog} title=${heading} onClose=${onClose}>
      <${LinkForm} target=${target} onMade=${setLink} />
    <//>
  `;
}

/** @param {Target & { onClose: () => void }} props */
export function ShareDialog({ photoIds = [], albumId, onClose }) {
  if (photoIds.length <= 1) {
    return html`<${LinksDialog} photoId=${photoIds[0]} albumId=${albumId} onClose=${onClose} />`;
  }
  const heading = `Share ${countOf(photoIds.length, 'photo')} by link`;
  return html`<${NewLinkDialog} heading=${heading} target=${{ photoIds }} onClose=${onClose} />`;
}

/**
 * The links to a photo or an album, or straight away a new one if it has none.
 * @param {Target & { onClose: () => void }} props
 */
function LinksDialog({ photoId, albumId, onClose }) {
  const listing = useListing(`/shares?${photoId ? `photoId=${photoId}` : `albumId=${albumId}`}`);
  const [shown, setShown] = useState(/** @type {Link | 'new' | null} */ (null));
  const startedEmpty = useRef(/** @type {boolean | null} */ (null));
  const heading = `Share this ${photoId ? 'photo' : 'album'} by link`;

  if (!listing.items && !listing.error) return null;
  // Decided once, since the list goes on changing: not least by the link that the form makes.
  startedEmpty.current ??= listing.items?.length === 0;
  if (shown === 'new' || startedEmpty.current) {
    return html`<${NewLinkDialog} heading=${heading} target=${{ photoId, albumId }} onClose=${onClose} />`;
  }
  if (shown) return html`<${LinkDialog} link=${shown} onClose=${onClose} />`;

  /** @param {Link} link */
  const draw = (link) => html`<${LinkRow} key=${link.id} link=${link} onShow=${() => setShown(link)}
    onRevoked=${() => (listing.items?.length === 1 ? onClose() : listing.reload())} />`;
  return html`
    <${Dialog} title=${heading} onClose=${onClose}>
      <${Rows} listing=${listing} draw=${draw} empty="Its links have been revoked." />
      <button type="button" class="button" onClick=${() => setShown('new')}>
        <${Icon} name="plus" />New link
      </button>
    <//>
  `;
}
