// The rail beside a timeline that jumps to a month.
import { formatMonth } from '../lib/format.js';
import { useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useEffect, useState } from '../vendor/hooks.js';

/** @import { Span } from '../state/collection.js' */

/** The least distance between two labels, as a share of the rail's length. */
const LEAST_SPACING = 0.035;
const LINGER_MS = 2000;

/** @param {Span} span */
const nameOf = ({ month }) => formatMonth(`${month}-01T00:00:00`);

/**
 * Where each month starts along the rail, from 0 to 1, and where the last one ends. Half of the
 * rail goes by the number of photos and half evenly, so that a small month can be hit too.
 * @type {(months: Span[], total: number) => number[]}
 */
const stopsOf = (months, total) => [
  ...months.map(({ start }, index) => (start / total + index / months.length) / 2),
  1,
];

/** @type {(months: Span[], stops: number[]) => unknown[]} */
function yearLabels(months, stops) {
  let last = -1;
  return months.flatMap(({ month }, index) => {
    const year = month.slice(0, 4);
    if (months[index - 1]?.month.startsWith(year) || stops[index] - last < LEAST_SPACING) return [];
    last = stops[index];
    return html`<span key=${year} class="scrubber-year" style=${{ top: `${last * 100}%` }}>${year}</span>`;
  });
}

/** On a phone the rail lies over the photos, so it shows only while they move. */
function useScrolling() {
  const [scrolls, setScrolls] = useState(0);
  useWindowEvent('scroll', () => setScrolls(scrolls + 1));
  useEffect(() => {
    const timer = setTimeout(() => setScrolls(0), LINGER_MS);
    return () => clearTimeout(timer);
  }, [scrolls]);
  return scrolls > 0;
}

/**
 * A rail of all the months, to click, drag or step along.
 * @param {object} props
 * @param {Span[]} props.months
 * @param {number} props.total
 * @param {number} props.position The photo at the top of the window.
 * @param {(position: number) => void} props.onJump
 */
export function Scrubber({ months, total, position, onJump }) {
  const [pointed, setPointed] = useState(/** @type {number | null} */ (null));
  const isScrolling = useScrolling();
  const stops = stopsOf(months, total);
  const last = months.length - 1;
  const now = Math.max(months.filter(({ start }) => start <= position).length - 1, 0);
  const through = (position - months[now].start) / months[now].count;
  const place = stops[now] + (stops[now + 1] - stops[now]) * through;

  /** @param {number} fraction */
  const monthAt = (fraction) => Math.min(stops.filter((stop) => stop <= fraction).length - 1, last);

  /** @param {PointerEvent & { currentTarget: HTMLElement }} event */
  function point({ currentTarget: rail, clientY, type, pointerId, pointerType, target }) {
    const { top, height } = rail.getBoundingClientRect();
    const fraction = Math.min(Math.max((clientY - top) / height, 0), 1);
    const index = monthAt(fraction);
    const { start, count } = months[index];
    const share = (fraction - stops[index]) / (stops[index + 1] - stops[index]);
    setPointed(fraction);
    // A click goes to the start of a month, and a drag moves through it. Touching the handle only
    // takes hold of it.
    if (type === 'pointerdown') {
      rail.setPointerCapture(pointerId);
      if (pointerType !== 'touch' || target === rail) onJump(start);
    } else if (rail.hasPointerCapture(pointerId)) {
      onJump(start + Math.min(Math.floor(share * count), count - 1));
    }
  }

  /** @param {KeyboardEvent} event */
  function step(event) {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 12, PageUp: -12, Home: -last, End: last };
    const by = new Map(Object.entries(steps)).get(event.key);
    if (by === undefined) return;
    event.preventDefault();
    onJump(months[Math.min(Math.max(now + by, 0), last)].start);
  }

  return html`
    <div class="scrubber ${pointed === null ? '' : 'pointed'} ${isScrolling ? 'moving' : ''}" role="slider" tabindex="0"
      aria-label="Month" aria-orientation="vertical" aria-valuemin="0" aria-valuemax=${last}
      aria-valuenow=${last - now} aria-valuetext=${nameOf(months[now])} onKeyDown=${step}
      onPointerDown=${point} onPointerMove=${point} onPointerLeave=${() => setPointed(null)}>
      ${yearLabels(months, stops)}
      <span class="scrubber-thumb" style=${{ '--at': place }} />
      <span class="scrubber-month" style=${{ '--at': pointed ?? place }}>
        ${nameOf(months[pointed === null ? now : monthAt(pointed)])}
      </span>
    </div>
  `;
}
