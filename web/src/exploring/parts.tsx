/** What the views of this folder have in common. */

import "./exploring.css";
import type { ComponentChildren } from "preact";
import type { Item } from "../api/types";
import { route } from "../state/route";
import { Thumb } from "../ui/Thumb";
import { followArrows } from "./space";

interface HeadProps {
  title: string;
  hint: ComponentChildren;
  children?: ComponentChildren;
}

/** Says what is shown and what to do with it, beside the view's controls. */
export function Head({ title, hint, children }: HeadProps) {
  return (
    <header class="explore-head">
      <h1 aria-live="polite">{title}</h1>
      <div class="explore-controls">{children}</div>
      <p class="muted">{hint}</p>
    </header>
  );
}

/** Pictures in rows. They are one tab stop, from which the arrow keys lead on. */
export function Gallery(props: { label: string; items: Item[]; isBusy?: boolean }) {
  const stop = tabStop(props.items);
  return (
    <section
      class="explore-gallery"
      aria-label={props.label}
      aria-busy={props.isBusy}
      onKeyDown={followArrows}
    >
      {props.items.map((item) => (
        <Thumb key={item.id} item={item} tabIndex={item.id === stop ? 0 : -1} />
      ))}
    </section>
  );
}

export const tabStop = (items: { id: number }[]): number | undefined =>
  (items.find(({ id }) => id === route.value.focus) ?? items[0])?.id;
