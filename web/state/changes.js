// How open pages follow the server. Every event makes everything that is shown fetch itself again,
// so no list needs to know which events concern it. feed.js brings the events.

import { refusals } from '../api/client.js';
import { Observable } from './observable.js';

/** @typedef {{ eventType: string, payload: Record<string, any> }} ServerEvent */

/** The type of an event that the page makes when its stream opens: it may have missed some. */
export const CONNECTED = 'Connected';

const GATHER_MS = 30;
const SHORTEST_GAP_MS = 250;
const LONGEST_GAP_MS = 2000;

class Signal extends Observable {
  send() {
    this.changed();
  }
}

/** Passes a lone change on at once, and a flood of them at growing intervals. */
class PacedSignal extends Observable {
  #isPending = false;
  #timer = 0;

  send() {
    this.#isPending = true;
    this.#timer ||= setTimeout(() => this.#flush(SHORTEST_GAP_MS), GATHER_MS);
  }

  /** @param {number} gapMs */
  #flush(gapMs) {
    this.#timer = 0;
    if (!this.#isPending) return;
    this.#isPending = false;
    this.#timer = setTimeout(() => this.#flush(Math.min(gapMs * 2, LONGEST_GAP_MS)), gapMs);
    this.changed();
  }
}

export const changes = new PacedSignal();
export const edits = new Signal();

/** Any list may be out of date. It is cheap to call often. */
export const photosChanged = () => changes.send();

/** Refreshes photos at once, for a change that the person has just made and is waiting to see. */
export const photosEdited = () => edits.send();

refusals.addEventListener('gone', photosChanged);

/**
 * Calls `refresh` after changes, but never while its last call is still under way.
 * @param {() => Promise<unknown>} refresh
 * @returns {() => void} Stops it.
 */
export function follow(refresh) {
  let isStale = false;
  let isBusy = false;
  const unsubscribe = changes.subscribe(async () => {
    isStale = true;
    while (isStale && !isBusy) {
      isStale = false;
      isBusy = true;
      await refresh().finally(() => {
        isBusy = false;
      });
    }
  });
  return () => {
    isStale = false;
    unsubscribe();
  };
}

/** @type {Set<(event: ServerEvent) => unknown>} */
const listeners = new Set();

/**
 * For the few things that react to one type of event. A link's page gets only `LinkChanged`.
 * @param {(event: ServerEvent) => unknown} listener
 * @returns {() => void} Stops it.
 */
export function onEvent(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** @type {(eventType: string, payload?: ServerEvent['payload']) => void} */
export function announce(eventType, payload = {}) {
  for (const listener of listeners) listener({ eventType, payload });
  changes.send();
}
