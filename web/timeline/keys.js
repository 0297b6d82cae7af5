// Keyboard control of a timeline. The tiles are one tab stop, within which the arrow keys move.

import { attempt } from '../state/toasts.js';
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';
import { isDayChosen } from './cell.js';
import { hasOpenButton, tileId } from './photo-tile.js';

/** @import { Cell, Layout } from './layout.js' */
/** @import { Collection } from '../state/collection.js' */
/** @import { Selection } from './selection.js' */
/** @typedef {{ layout: Layout, collection: Collection, selection: Selection | null }} Context */

/** @type {(cell: Cell, key: string, context: Context) => Cell | undefined} */
function neighbourOf(cell, key, context) {
  const { layout, collection } = context;
  const direction = key === 'ArrowLeft' || key === 'ArrowUp' ? -1 : 1;
  const next =
    key === 'ArrowUp' || key === 'ArrowDown'
      ? layout.cellAcross(cell, direction)
      : layout.cellOf(collection.at(cell.position + direction)?.id ?? '');
  return next && !hasOpenButton(next.photo) ? neighbourOf(next, key, context) : next;
}

/**
 * Handles a key on a tile, and gives the cell that the focus should move to.
 * @type {(event: KeyboardEvent, context: Context) => Cell | undefined}
 */
export function handleTileKey(event, context) {
  const { layout, collection, selection } = context;
  const { key, shiftKey, target } = event;
  const cell = layout.cellOf(/** @type {Element} */ (target).id.slice(tileId('').length));
  if (!cell || event.ctrlKey || event.metaKey || event.altKey) return;
  const { photo, position } = cell;

  if (key.startsWith('Arrow')) {
    event.preventDefault();
    const next = neighbourOf(cell, key, context);
    if (next && shiftKey && selection) {
      if (!selection.has(photo)) selection.toggle(photo, position);
      attempt(() => selection.extendTo(next.photo, next.position));
    }
    return next;
  }
  if (key === 'x') selection?.toggle(photo, position);
  if (key === 'd' && selection) {
    const isChosen = isDayChosen(position, collection, selection);
    attempt(() => selection.setDay(photo, !isChosen));
  }
}

/**
 * Which tile the Tab key stops at. That tile gets the focus if the focused one is removed.
 * @param {Cell[]} cells Those that are rendered.
 * @param {Cell | undefined} firstInView
 */
export function useTileFocus(cells, firstInView) {
  const [{ id }, setWanted] = useState({ id: '' });
  const isFocusPending = useRef(false);
  const wanted = cells.find(({ photo }) => photo.id === id);
  const tabStop = wanted ?? firstInView;
  const holder = document.activeElement?.closest('.grid, .selection-bar') && document.activeElement;

  useLayoutEffect(() => {
    const tile = tabStop && document.getElementById(tileId(tabStop.photo.id));
    if (!tile || document.querySelector('dialog[open]')) return;
    if (isFocusPending.current && wanted) tile.focus();
    else if (holder && !holder.isConnected) tile.focus({ preventScroll: true });
    isFocusPending.current &&= !wanted;
  });

  /** @param {string} photoId It takes the focus once it is rendered and no dialog is open. */
  function focus(photoId) {
    isFocusPending.current = true;
    setWanted({ id: photoId });
  }
  return { tabStop, focus };
}
