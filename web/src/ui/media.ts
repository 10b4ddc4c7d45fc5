import { type ReadonlySignal, signal } from "@preact/signals";

/** Follows a media query. */
export function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const holds = signal(list.matches);
  list.addEventListener("change", ({ matches }) => {
    holds.value = matches;
  });
  return holds;
}

/** The width below which the styles have one column. */
export const isNarrow = media("(width < 50rem)");
