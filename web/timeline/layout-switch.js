// The button that switches timelines between a grid and a one-column feed.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { feedView } from '../state/preference.js';
import { IconButton } from '../ui/icon-button.js';

export function LayoutSwitch() {
  useChanges(feedView);
  const [icon, label] = feedView.isOn ? ['grid', 'Show as a grid'] : ['feed', 'Show as a feed'];
  return html`<${IconButton} icon=${icon} label=${label} onClick=${() => feedView.toggle()} />`;
}
