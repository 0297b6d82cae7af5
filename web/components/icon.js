import { html } from '../lib/html.js';

/** Strokes on a grid of 24. */
const PATHS = {
  upload: 'M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3',
  download: 'M12 4v11M7.5 10.5 12 15l4.5-4.5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3',
  picture:
    'M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 16l5-5 9 9M14 16l2.5-2.5L20 17M15 8.5a.5.5 0 1 0 1 0 .5.5 0 1 0-1 0',
  warning: 'M12 4 2.5 20h19zM12 10.5v4M12 17.2v.1',
  shield: 'M12 3 5 6v6c0 4 2.8 7.3 7 9 4.2-1.7 7-5 7-9V6zM9.5 9.5l5 5M14.5 9.5l-5 5',
  bell: 'M6 10a6 6 0 0 1 12 0v4l1.5 3h-15L6 14zM10 20.5h4',
  flag: 'M5.5 21V4M5.5 5H19l-3 4.5 3 4.5H5.5',
  play: 'M8 5.5v13l10.5-6.5z',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6 6 18',
  previous: 'm14.5 5-7 7 7 7',
  next: 'm9.5 5 7 7-7 7',
  zoom: 'M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20M8 10.5h5M10.5 8v5',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{ name: IconName }} props */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
