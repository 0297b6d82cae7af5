// Loads components and their style sheets on first use, to keep the first view small.
import { html } from '../lib/html.js';
import { Dialog } from '../ui/dialog.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** @param {string} name Of a file in styles/. */
function loadSheet(name) {
  const loading =
    sheets.get(name) ??
    new Promise((onload, onerror) => {
      const href = new URL(`../styles/${name}.css`, import.meta.url);
      const link = { rel: 'stylesheet', href, onload, onerror };
      document.head.append(Object.assign(document.createElement('link'), link));
    });
  sheets.set(name, loading);
  return loading;
}

/**
 * A browser remembers that a module failed to load, so only a reload helps.
 * @param {{ onClose?: () => void }} props
 */
function NotLoaded({ onClose }) {
  const [isOpen, setOpen] = useState(true);
  return (
    isOpen &&
    html`<${Dialog} title="This could not be loaded" onClose=${onClose ?? (() => setOpen(false))}>
      <p>Check your connection, then reload the page.</p>
      <button type="button" class="button primary" onClick=${() => location.reload()}>Reload</button>
    <//>`
  );
}

/**
 * A component whose code and styles are fetched when it is first shown, or by `preload`.
 * @param {() => Promise<unknown>} load Gives the component.
 * @param {string[]} [styles]
 */
export function lazy(load, styles = []) {
  /** @type {unknown} */
  let Loaded;

  async function preload() {
    Loaded ??= await Promise.all([load(), ...styles.map(loadSheet)]).then(
      ([component]) => component,
      () => NotLoaded,
    );
  }

  /** @param {object} props */
  function Lazy(props) {
    const [, setLoaded] = useState(false);
    useLayoutEffect(() => {
      if (!Loaded) preload().then(() => setLoaded(true));
    }, []);
    return Loaded ? html`<${Loaded} ...${props} />` : null;
  }
  return Object.assign(Lazy, { preload });
}
