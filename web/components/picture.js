import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';

/**
 * Fills its tile once it has loaded. Until then, or if it never does, what is beneath shows.
 * @param {{ src: string, onLoad?: () => void }} props
 */
export function Picture({ src, onLoad }) {
  const [loaded, setLoaded] = useState(false);
  const show = () => {
    setLoaded(true);
    onLoad?.();
  };
  return html`
    <img class=${loaded ? 'picture loaded' : 'picture'} loading="lazy" decoding="async" src=${src}
      alt="" draggable=${false} onLoad=${show} onError=${() => setLoaded(false)} />
  `;
}
