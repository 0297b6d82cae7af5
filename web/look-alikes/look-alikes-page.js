// The page on which an owner reviews the photos that look like copies of each other.
import { countOf, formatSize } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Confirm } from '../ui/dialog.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { Failure, Loading, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { carryOut, decide } from './decisions.js';
import { GroupCard } from './group-card.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import { Decision, Group } from './types.js' */

/** @param {ReadyPhoto} photo */
const keyOf = ({ id, version }) => `${id} ${version}`;

/**
 * Holds back the photos that have arrived since the page was drawn, until the owner asks for them.
 * One that slipped in just before a click would go to the trash unseen. New groups below the last
 * one move nothing, and are shown at once.
 * @param {Group[]} listed
 */
function useSeenGroups(listed) {
  const [seen, setSeen] = useState(() => /** @type {Set<string>} */ (new Set()));
  /** @param {Group} group */
  const seenPart = (group) => ({
    ...group,
    photos: group.photos.filter((photo) => seen.has(keyOf(photo))),
  });
  const lastSeen = listed.map((group) => seenPart(group).photos.length > 1).lastIndexOf(true);
  for (const { photos } of listed.slice(lastSeen + 1)) {
    for (const photo of photos) seen.add(keyOf(photo));
  }
  return {
    groups: listed.map(seenPart).filter(({ photos }) => photos.length > 1),
    hasNew: listed.some(({ photos }) => photos.some((photo) => !seen.has(keyOf(photo)))),
    showNew: () => setSeen(new Set()),
  };
}

/**
 * The button for all the groups above it. It acts on them as they were when it was pressed.
 * @param {{ decisions: Decision[], onDecide: (decisions: Decision[]) => unknown }} props
 */
function DecideAll({ decisions, onDecide }) {
  const [asked, setAsked] = useState(/** @type {Decision[] | null} */ (null));
  const trashed = (asked ?? []).flatMap((decision) => decision.trashed);
  const bytes = trashed.reduce((sum, { size }) => sum + size, 0);
  return html`
    ${
      decisions.length > 1 &&
      html`<button type="button" class="button" onClick=${() => setAsked(decisions)}>
        Clear up all ${countOf(decisions.length, 'group')} above
      </button>`
    }
    ${
      asked &&
      html`<${Confirm} title="Move ${countOf(trashed.length, 'photo')} to the trash?"
        action="Move to the trash" onConfirm=${() => onDecide(asked)} onClose=${() => setAsked(null)}>
        Each photo that is marked “Keep” stays. The others take up ${formatSize(bytes)}.
      <//>`
    }
  `;
}

export function LookAlikesPage() {
  const listing = useListing('/similar?limit=20');
  const { items, next, error } = listing;
  const { groups, hasNew, showNew } = useSeenGroups(items ?? []);
  const [choices, setChoices] = useState(/** @type {Record<string, boolean>} */ ({}));
  const { run, busy } = useAction();
  const decisions = groups.map((group) => decide(group, choices));

  /** @param {Decision[]} made */
  const onDecide = (made) => run(() => carryOut(made).then(() => listing.reload()));
  /** @type {(id: string, isKept: boolean) => void} */
  const onChoose = (id, isKept) => setChoices((last) => ({ ...last, [id]: isKept }));
  const count = groups.length > 0 ? countOf(groups.length, 'group') : '';

  return html`
    <${PageHead} title="Look-alikes" about=${next ? `More than ${count}` : count}>
      ${hasNew && html`<button type="button" class="button small" onClick=${showNew}>Show new ones</button>`}
    <//>
    ${!items && !error && html`<${Loading} />`}
    ${
      items?.length === 0 &&
      html`<${Notice} icon="copy" title="No look-alikes"
        text="If you have one picture several times, such as an original and a smaller copy from a chat, they appear here." />`
    }
    <div class="look-alikes-list">
      ${
        groups.length > 0 &&
        html`<p>These look like copies of one picture. The photo that you keep takes over the albums,
          captions, tags and favourites of those that go to the trash.</p>`
      }
      ${decisions.map(
        (decision) => html`<${GroupCard} key=${decision.group.photos[0].id} decision=${decision}
          isBusy=${busy} onChoose=${onChoose} onDecide=${(/** @type {Decision} */ it) => onDecide([it])} />`,
      )}
      <${Failure} text=${error} />
      <div class="actions">
        <${DecideAll} onDecide=${onDecide}
          decisions=${decisions.filter(({ kept, trashed }) => kept.length > 0 && trashed.length > 0)} />
        ${error && html`<button type="button" class="button" onClick=${() => listing.reload()}>Try again</button>`}
        ${next && html`<button type="button" class="button" onClick=${() => listing.loadMore()}>Show more</button>`}
      </div>
    </div>
  `;
}
