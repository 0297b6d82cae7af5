// The `html` template tag, which takes the place of JSX.
import htm from '../vendor/htm.js';
import { h } from '../vendor/preact.js';

/** Markup as a tagged template. What is interpolated stays text; it is never parsed. */
export const html = htm.bind(h);
