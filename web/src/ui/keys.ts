/** Whether a key is free to be a shortcut: not the browser's, not taken, and not being typed. */
export function isPlainKey(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  return !document.activeElement?.matches("input, textarea, select");
}

/** Any view tells it with `data-item`. NaN if the keyboard is on no picture. */
export const itemWithKeyboard = (): number =>
  Number(document.activeElement?.closest<HTMLElement>("[data-item]")?.dataset.item);

/** For a form within a dialog, which the same key would close too. */
export const onEscape = (close: () => void) => (event: KeyboardEvent) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  close();
};

export const ARROWS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
