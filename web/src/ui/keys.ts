/** Whether a key is free to be a shortcut: not the browser's, not taken, and not being typed. */
export function isPlainKey(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  return !document.activeElement?.matches("input, textarea, select");
}
