/**
 * For `onTouchMove`, where a drag is the page's own. Chromium otherwise ends a quick one with a
 * fling, even under `touch-action: none`, and spends the next tap on stopping that.
 */
export function claimTouch(event: TouchEvent): void {
  if (event.cancelable) event.preventDefault();
}
