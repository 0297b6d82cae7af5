// The buttons, menu items and shortcuts for a list of actions on photos.
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { photosEdited } from '../state/changes.js';
import { attempt } from '../state/toasts.js';
import { useRef, useState } from '../vendor/hooks.js';
import { IconButton } from './icon-button.js';
import { Menu } from './menu.js';

/** @import { Photo } from '../api/types.js' */
/** @import { IconName } from './icon.js' */
/** @import { Item } from './menu.js' */

/**
 * @typedef {object} Action Something to do with a selection, or with the photo in the viewer.
 * @property {string} label
 * @property {IconName} icon
 * @property {string} [key] Its shortcut.
 * @property {(photos: Photo[]) => boolean} [applies]
 * @property {(photos: Photo[]) => unknown} [run]
 * @property {(photos: Photo[], onClose: () => void, onDone: () => void) => unknown} [dialog]
 *   Asks first. It calls `onDone` if the selection has served its purpose.
 * @property {boolean} [removes] The photos leave the list.
 * @property {boolean} [isOn] It undoes a state that the photos are in.
 * @property {boolean} [inMenu]
 * @property {boolean} [notInViewer]
 */

/**
 * @param {object} props
 * @param {Action[]} props.actions
 * @param {Photo[]} props.photos
 * @param {(action: Action, photos: Photo[]) => void} props.onDone
 * @param {(Item | false)[]} [props.more] For the menu.
 */
export function ActionButtons({ actions, photos, onDone, more = [] }) {
  const bar = useRef(null);
  const isBusy = useRef(false);
  const [dialog, setDialog] = useState(/** @type {unknown} */ (null));
  const offered = actions.filter(({ applies }) => applies?.(photos) ?? true);

  /** @param {Action} action */
  async function start(action) {
    if (action.dialog) {
      return setDialog(
        action.dialog(
          photos,
          () => setDialog(null),
          () => onDone(action, photos),
        ),
      );
    }
    if (isBusy.current) return;
    isBusy.current = true;
    if (await attempt(() => action.run?.(photos))) onDone(action, photos);
    isBusy.current = false;
    photosEdited(); // after a failure too, since a part may have been done
  }

  /** @type {(action: Action) => (event: KeyboardEvent) => unknown} */
  const onKey = (action) => (event) => event.repeat || start(action);
  // A held key acts once. Otherwise it would trash many photos, and "Undo" restores only the last.
  useShortcuts(Object.fromEntries(offered.map((it) => [it.key, onKey(it)])), bar);

  const items = offered
    .filter(({ inMenu }) => inMenu)
    .map((it) => ({ label: it.label, icon: it.icon, onClick: () => start(it) }));

  return html`
    <div class="action-buttons" ref=${bar}>
      ${offered
        .filter(({ inMenu }) => !inMenu)
        .map(
          (it) => html`<${IconButton} key=${it.key ?? it.label} icon=${it.icon} label=${it.label}
            kind=${it.isOn ? 'on' : ''} onClick=${() => start(it)} />`,
        )}
      ${[...items, ...more].some(Boolean) && html`<${Menu} label="More" items=${[...items, ...more]} />`}
    </div>
    ${dialog}
  `;
}
