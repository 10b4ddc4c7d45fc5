import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { FacetCount } from "../api/types";
import { isChosen } from "../browsing/filters";
import { remembered } from "../state/remembered";
import { number } from "../ui/format";
import { Icon } from "../ui/Icon";

const openSections = remembered<Record<string, boolean>>("sections", {});

interface Props {
  title: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** A part of the left panel, which stays as open or as folded as it was left. */
export function Section({ title, startsOpen = true, children }: Props) {
  const isOpen = openSections.value[title] ?? startsOpen;
  return (
    <details
      class="facet"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => {
        if (open !== isOpen) openSections.value = { ...openSections.value, [title]: open };
      }}
    >
      <summary>
        {title}
        <Icon name="next" />
      </summary>
      {children}
    </details>
  );
}

/** The first `length` values and those that are chosen, and a button for the others. */
export function useShortList(counts: FacetCount[], length: number) {
  const [showsAll, setShowsAll] = useState(false);
  const short = counts.filter(({ where }, rank) => rank < length || isChosen(where));
  const button = short.length < counts.length && (
    <button type="button" class="facet-more" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Fewer" : `${number(counts.length - short.length)} more`}
    </button>
  );
  return [showsAll ? counts : short, button] as const;
}
