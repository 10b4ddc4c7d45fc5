import "./facets.css";
import { useState } from "preact/hooks";
import type { FacetCount } from "../api/types";
import { DateHistogram } from "../browsing/DateHistogram";
import { TagCloud } from "../browsing/TagCloud";
import { Tree } from "../browsing/Tree";
import { Albums } from "../collecting/Albums";
import { SavedSearches } from "../collecting/SavedSearches";
import { found } from "../state/results";
import { go, route } from "../state/route";
import { number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Sheet } from "../ui/Modal";
import { FACETS } from "./names";

const SHORT_LIST = 5;

export function FacetPanel() {
  return (
    <aside class="facet-panel" aria-label="Filters">
      <Facets />
    </aside>
  );
}

/** Takes the panel's place on a narrow screen, and while the canvas is open. */
export function FacetDrawer() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton
        icon="filters"
        label="Filters"
        class="facet-opener"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Sheet label="Filters" class="facet-drawer" onClose={() => setOpen(false)}>
          <Facets />
        </Sheet>
      )}
    </>
  );
}

function Facets() {
  const facets = Object.entries(FACETS).flatMap(([field, title]) => {
    const counts = found.value?.facets[field] ?? [];
    const ordered = field === "date" ? counts.toReversed() : counts;
    return counts.length ? <Facet key={field} title={title} counts={ordered} /> : [];
  });
  return (
    <div class="facets">
      <Tree />
      <Albums />
      <SavedSearches />
      <DateHistogram />
      <TagCloud />
      {facets.length ? (
        facets
      ) : (
        <p class="muted">Folders, years and tags of matches appear here.</p>
      )}
    </div>
  );
}

function Facet({ title, counts }: { title: string; counts: FacetCount[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const { filters } = route.value;
  const isChosen = (where: string) => filters.includes(where);
  const toggle = (where: string) =>
    go({ filters: isChosen(where) ? filters.filter((f) => f !== where) : [...filters, where] });
  const shown = counts.filter(
    ({ where }, rank) => showsAll || rank < SHORT_LIST || isChosen(where),
  );
  return (
    <details class="facet" open>
      <summary>
        {title}
        <Icon name="next" />
      </summary>
      {shown.map(({ value, count, where }) => (
        <button
          key={where}
          type="button"
          aria-pressed={isChosen(where)}
          onClick={() => toggle(where)}
        >
          <span class="clipped" title={value}>
            {value}
          </span>{" "}
          <span class="facet-count">{number(count)}</span>
        </button>
      ))}
      {counts.length > SHORT_LIST && (
        <button type="button" class="facet-more" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show ${number(counts.length - SHORT_LIST)} more`}
        </button>
      )}
    </details>
  );
}
