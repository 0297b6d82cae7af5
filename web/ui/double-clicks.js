// Makes a double click on a button count as one click.

/** Buttons that step through something, such as the viewer's arrows, are left out. */
const ACTS_ONCE = '.button, .action-buttons button';

/**
 * By the second click the first may be done, and "Resume" or a dialog's button may stand where
 * "Pause" was. So the second is dropped here, before any handler or form sees it.
 */
export function ignoreDoubleClicks() {
  /** @param {MouseEvent} event */
  function dropRepeat(event) {
    const { detail, target } = event;
    if (detail < 2 || !(target instanceof Element && target.closest(ACTS_ONCE))) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('click', dropRepeat, { capture: true });
}
