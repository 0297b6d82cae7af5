// General Preact hooks.
import { messageOf } from '../api/client.js';
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';

/** @import { Observable } from '../state/observable.js' */

/**
 * Renders the component again whenever `source` changes, and returns the number of changes.
 * @param {Observable} [source]
 */
export function useChanges(source) {
  const [revision, setRevision] = useState(0);
  useLayoutEffect(() => source?.subscribe(() => setRevision((last) => last + 1)), [source]);
  return revision;
}

/**
 * The width of an element, or 0 until it is laid out.
 * @param {{ current: Element | null }} ref
 */
export function useWidth(ref) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = /** @type {Element} */ (ref.current);
    const measure = () => setWidth(element.clientWidth);
    // Waiting a frame keeps the new layout from resizing the element inside its own observer.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return width;
}

/** Runs a button's action, ignores clicks while it is busy, and keeps the message if it fails. */
export function useAction() {
  const [{ busy, error }, setState] = useState({ busy: false, error: '' });

  /** @param {() => unknown} action */
  async function run(action) {
    if (busy) return;
    setState({ busy: true, error: '' });
    try {
      await action();
      setState({ busy: false, error: '' });
    } catch (problem) {
      setState({ busy: false, error: messageOf(problem) });
    }
  }
  return { run, busy, error };
}

/**
 * Listens to the window for as long as the component lasts, with the latest `handle`.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => void} handle
 */
export function useWindowEvent(type, handle) {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    /** @param {WindowEventMap[Type]} event */
    const listener = (event) => latest.current(event);
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}
