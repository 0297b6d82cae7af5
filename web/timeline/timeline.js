// Shows any list of photos, by day. Only what is near the window is in the document.

import { useChanges, useWidth } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { lazy } from '../shell/lazy.js';
import { Collection } from '../state/collection.js';
import { feedView } from '../state/preference.js';
import { closePhoto, router } from '../state/router.js';
import { attempt } from '../state/toasts.js';
import { Notice } from '../ui/notice.js';
import { Loading } from '../ui/rows.js';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from '../vendor/hooks.js';
import { CellView } from './cell.js';
import { useDrawnCells, useTiles } from './drawing.js';
import { handleTileKey, useTileFocus } from './keys.js';
import { Layout } from './layout.js';
import { hasOpenButton } from './photo-tile.js';
import { Scrubber } from './scrubber.js';
import { Selection } from './selection.js';
import { SelectionBar } from './selection-bar.js';
import { Viewport } from './viewport.js';

/** @import { Anchor } from './viewport.js' */
/** @import { Action } from '../ui/action-buttons.js' */

/**
 * @typedef {object} Props
 * @property {string} [prefix] Of every route: a link's "/s/TOKEN".
 * @property {Record<string, string>} [filters] Those of `GET /photos`.
 * @property {Action[]} [actions] Without any, nothing can be selected.
 * @property {boolean} [isEager] Shows the first photos before the months are counted.
 * @property {unknown} empty What to show if there are no photos.
 * @property {(count: number, collection: Collection) => void} [onCount]
 */

export const Viewer = lazy(
  () => import('../viewer/viewer.js').then((it) => it.Viewer),
  ['../vendor/photoswipe', 'viewer', 'copy-field'],
);

const DRAWN_BEYOND = 0.75; // windows, above and below
const LOADED_BEYOND = 50; // photos

/** @type {Map<string, Anchor | null>} Where each list was left, for Back. */
const places = new Map();

/** @type {(prefix: string, filters: Record<string, string>, name: string, isEager: boolean) => [Collection, Selection, Viewport]} */
function useList(prefix, filters, name, isEager) {
  const [collection] = useState(() => new Collection(prefix, filters));
  const [selection] = useState(() => new Selection(collection));
  const [viewport] = useState(() => new Viewport());
  useChanges(collection);
  useChanges(viewport);

  useLayoutEffect(() => {
    const place = router.isReturning && places.get(name);
    if (place) viewport.jumpTo(place);
    collection.isEager = isEager && !place && !router.query.has('photo');
    history.scrollRestoration = 'manual';
    const stops = [collection.start(), selection.start(), viewport.start()];
    return () => {
      places.set(name, viewport.place);
      for (const stop of stops) stop();
    };
  }, []);
  return [collection, selection, viewport];
}

/** @param {Props & { name: string }} props */
function List({ name, prefix = '', filters = {}, actions = [], isEager = false, empty, onCount }) {
  const [collection, chosen, viewport] = useList(prefix, filters, name, isEager);
  const selection = actions.length > 0 ? chosen : null;
  const { months, total, isCounted, pages, error } = collection;
  const grid = useRef(/** @type {HTMLElement | null} */ (null));
  const width = useWidth(grid);
  const isFeed = feedView.isOn;
  const choices = useChanges(chosen);
  useChanges(feedView);
  useChanges(router);
  viewport.element = grid.current;

  const layout = useMemo(() => new Layout(collection, width, isFeed), [pages, width, isFeed]);
  const top = viewport.topIn(layout);
  const { height } = viewport;
  const [from, to] = [top - height * DRAWN_BEYOND, top + height * (1 + DRAWN_BEYOND)];
  const cells = useDrawnCells(layout.cellsBetween(from, to), top, height);
  const inView = layout.cellsBetween(top, top + height).filter(({ photo }) => hasOpenButton(photo));
  const { tabStop, focus } = useTileFocus(cells, inView[0]);

  useLayoutEffect(() => {
    if (layout.height > 0) viewport.adopt(layout, top);
  }, [layout]);
  useLayoutEffect(() => {
    collection.want(layout.positionAt(from) - LOADED_BEYOND, layout.positionAt(to) + LOADED_BEYOND);
  });
  useEffect(() => {
    if (isCounted) onCount?.(total, collection);
  }, [months]);
  useShortcuts({
    'Ctrl+a':
      isCounted && total > 0 && selection !== null && (() => attempt(() => chosen.addAll())),
  });

  /** @param {number} position Brings that photo into the window, unless it is there. */
  function reveal(position) {
    const box = layout.cellOf(collection.at(position)?.id ?? '')?.box;
    const isInView =
      box && box.top >= viewport.top && box.top + box.height <= viewport.top + height;
    if (!isInView)
      viewport.jumpTo({
        position,
        offset: Math.max((height - (box?.height ?? height / 2)) / 2, 0),
      });
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const next = handleTileKey(event, { layout, collection, selection });
    if (!next) return;
    if (!cells.includes(next)) reveal(next.position);
    focus(next.photo.id);
  }

  // The label of a day also depends on the day's other photos, so it follows every new layout.
  const tiles = useTiles(
    cells,
    (cell) => [
      cell.startsDay ? cell : cell.photo,
      cell.position,
      ...Object.values(cell.box),
      cell === tabStop,
      isFeed,
      choices,
    ],
    (cell) => html`<${CellView} key=${cell.photo.id} cell=${cell} collection=${collection}
      selection=${selection} isTabStop=${cell === tabStop} isFeed=${isFeed} />`,
  );
  const viewedId = router.query.get('photo');
  const hasScrubber = isCounted && months && months.length > 1 && layout.height > height * 1.5;

  return html`
    ${chosen.size > 0 && html`<${SelectionBar} selection=${chosen} actions=${actions} />`}
    <div class="timeline ${chosen.size > 0 ? 'choosing' : ''}">
      ${layout
        .guessesBetween(from, to)
        .map(
          (it) =>
            html`<div key=${it.start} class="unloaded" style=${{ top: it.top, height: it.height }} />`,
        )}
      <ul class="grid" ref=${grid} aria-label="Photos" style=${{ height: layout.height }}
        onKeyDown=${onKeyDown} onPointerOver=${Viewer.preload} onFocusIn=${Viewer.preload}>
        ${tiles}
      </ul>
    </div>
    ${
      hasScrubber &&
      html`<${Scrubber} months=${months} total=${total} position=${viewport.position}
        onJump=${(/** @type {number} */ position) => viewport.jumpTo({ position, offset: 0 })} />`
    }
    ${!months && !error && html`<${Loading} />`}
    ${months && total === 0 && empty}
    ${
      error &&
      (months
        ? html`<p class="form-error timeline-error" role="alert">${error}</p>`
        : html`<${Notice} icon="warning" title="Photos could not be loaded" text=${error}>
            <button type="button" class="button" onClick=${() => collection.refreshNow()}>Try again</button>
          <//>`)
    }
    ${
      viewedId &&
      html`<${Viewer} id=${viewedId} collection=${collection} actions=${actions} onClose=${closePhoto}
        onReveal=${reveal} onShow=${focus} />`
    }
  `;
}

/** @param {Props} props */
export function Timeline(props) {
  const name = JSON.stringify([props.prefix, props.filters]);
  return html`<${List} key=${name} name=${name} ...${props} />`;
}
