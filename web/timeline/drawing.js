// Keeps each step of a scroll short, by drawing few tiles in it.
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';

/** @import { Cell } from './layout.js' */

const STEPS_TO_FILL = 20;
const LEAST_PER_STEP = 3;

/**
 * Those of the cells that are drawn by now. The others follow in short tasks of their
 * own, nearest to the view first. One that is in view is drawn at once, so that the focus has
 * somewhere to go. At the top of the list nothing is scrolling, and all are drawn at once.
 * @param {Cell[]} cells
 * @param {number} top Of the view, in the layout's pixels.
 * @param {number} height
 */
export function useDrawnCells(cells, top, height) {
  const [step, setStep] = useState(0);
  const last = useRef({ step, ids: /** @type {Set<string>} */ (new Set()) });

  /** @param {Cell} cell */
  const distanceOf = ({ box }) => Math.max(top - box.top - box.height, box.top - top - height, 0);
  const missing = top > 0 ? cells.filter(({ photo }) => !last.current.ids.has(photo.id)) : [];
  missing.sort((a, b) => distanceOf(a) - distanceOf(b));
  const perStep = Math.max(Math.ceil(cells.length / STEPS_TO_FILL), LEAST_PER_STEP);
  const urgent = missing.length > 0 && distanceOf(missing[0]) === 0 ? 1 : 0;
  const later = new Set(missing.slice(step === last.current.step ? urgent : perStep));
  const drawn = cells.filter((cell) => !later.has(cell));
  last.current = { step, ids: new Set(drawn.map(({ photo }) => photo.id)) };

  const isWaiting = later.size > 0;
  useLayoutEffect(() => {
    if (!isWaiting) return;
    const timer = setTimeout(() => setStep(step + 1));
    return () => clearTimeout(timer);
  }, [step, isWaiting]);
  return drawn;
}

/**
 * The tile of each cell. One whose inputs are the same as last time is reused, and Preact then does
 * not render it again.
 * @param {Cell[]} cells
 * @param {(cell: Cell) => unknown[]} inputsOf
 * @param {(cell: Cell) => unknown} draw
 */
export function useTiles(cells, inputsOf, draw) {
  const tiles = useRef(
    /** @type {Map<string, { inputs: unknown[], tile: unknown }>} */ (new Map()),
  );
  const earlier = tiles.current;
  tiles.current = new Map();
  return cells.map((cell) => {
    const inputs = inputsOf(cell);
    const last = earlier.get(cell.photo.id);
    const isSame = last?.inputs.every((input, n) => input === inputs[n]);
    const tile = isSame ? last?.tile : draw(cell);
    tiles.current.set(cell.photo.id, { inputs, tile });
    return tile;
  });
}
