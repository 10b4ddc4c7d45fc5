import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  about: string;
  /** The button. */
  children: ComponentChildren;
}

/** A line of the library's dialog that leads to a dialog of its own. */
export function Offer({ title, about, children }: Props) {
  return (
    <section class="offer">
      <div>
        <h3>{title}</h3>
        <p class="muted">{about}</p>
      </div>
      {children}
    </section>
  );
}
