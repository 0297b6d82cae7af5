// The page that lists all of a member's links.
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { LinkRow } from './link-row.js';
import { LinkDialog, NewLinkDialog } from './share-dialog.js';

/** @import { Link } from './types.js' */

export function LinksPage() {
  const listing = useListing('/shares?limit=100');
  const [shown, setShown] = useState(/** @type {Link | 'new' | null} */ (null));
  const close = () => setShown(null);

  /** @param {Link} link */
  const draw = (link) => html`<${LinkRow} key=${link.id} link=${link} onShow=${() => setShown(link)}
    onRevoked=${() => listing.reload()} />`;

  const empty = html`<${Notice} icon="link" title="No links yet"
    text="Share a photo or an album, and its link shows here. Or make a drop box, where guests leave their photos for you." />`;

  return html`
    <div class="narrow">
      <${PageHead} title="Links" about="What people without an account can reach.">
        <button type="button" class="button" onClick=${() => setShown('new')}>
          <${Icon} name="plus" />New drop box
        </button>
      <//>
      <div class=${listing.items?.length === 0 ? '' : 'card link-list'}>
        <${Rows} listing=${listing} draw=${draw} empty=${empty} />
      </div>
    </div>
    ${shown === 'new' && html`<${NewLinkDialog} heading="New drop box" target=${{}} onClose=${close} />`}
    ${shown && shown !== 'new' && html`<${LinkDialog} link=${shown} onClose=${close} />`}
  `;
}
