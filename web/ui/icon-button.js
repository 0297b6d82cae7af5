// A button that shows only an icon.
import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @import { IconName } from './icon.js' */

/** @param {{ icon: IconName, label: string, kind?: string }} props The rest go to the button. */
export const IconButton = ({ icon, label, kind = '', ...attributes }) => html`
  <button type="button" class="icon-button ${kind}" aria-label=${label} title=${label} ...${attributes}>
    <${Icon} name=${icon} />
  </button>
`;
