// Detects a long press on a touch screen. Safari on a phone has no event for that.

const HOLD_MS = 450;

let timer = 0;
let isTouching = false;
let hasFired = false;

const stop = () => clearTimeout(timer);

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * The handlers to give an element. A scroll cancels the press, and a press suppresses the click.
 * @param {() => void} onPress
 */
export const longPress = (onPress) => ({
  /** @param {PointerEvent} event */
  onPointerDown({ pointerType }) {
    stop();
    hasFired = false;
    isTouching = pointerType === 'touch';
    if (!isTouching) return;
    timer = setTimeout(() => {
      hasFired = true;
      onPress();
    }, HOLD_MS);
  },
  onPointerUp: stop,
  onPointerCancel: stop,
  /** @param {MouseEvent} event A click made with the keyboard has a `detail` of 0. */
  onClickCapture: (event) => hasFired && event.detail > 0 && swallow(event),
  /** @param {Event} event */
  onContextMenu: (event) => isTouching && swallow(event),
});
