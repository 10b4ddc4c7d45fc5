import "./facets.css";
import { useState } from "preact/hooks";
import { DateHistogram } from "../browsing/DateHistogram";
import { isChosen, toggleFilter } from "../browsing/filters";
import { TagCloud } from "../browsing/TagCloud";
import { Tree } from "../browsing/Tree";
import { Albums } from "../collecting/Albums";
import { SavedSearches } from "../collecting/SavedSearches";
import { Catalogue } from "../describing/Catalogue";
import { found } from "../state/results";
import { Choice } from "../ui/fields";
import { fieldLabel, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Sheet } from "../ui/Modal";
import { isNarrow } from "../ui/media";
import { TermsInUse } from "../vocabulary/TermTree";
import { chosenFacets, FACETS, knownFields, loadFields, MOST_CHOSEN, ownFacets } from "./names";
import { Section, useShortList } from "./Section";

const SHORT_LIST = 5;
const { tag: _inTheCloud, ...LISTED } = FACETS;

export function FacetPanel() {
  if (isNarrow.value) return null;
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
  return (
    <div class="facets">
      <Tree />
      <Catalogue />
      <Albums />
      <SavedSearches />
      <DateHistogram />
      <TermsInUse />
      <TagCloud />
      {Object.entries(LISTED).map(([field, title]) => (
        <Facet key={field} field={field} title={title} />
      ))}
      {ownFacets.value.map((field) => (
        <Facet key={field} field={field} title={fieldLabel(field)} isOwn />
      ))}
      {matchCount() > 0 && ownFacets.value.length < MOST_CHOSEN && <AnotherField />}
      <p class="muted">The folders, dates and tags of good matches appear here.</p>
    </div>
  );
}

/** Any field can be counted, such as a column of an imported catalogue. */
function AnotherField() {
  const [isOpen, setOpen] = useState(false);
  const offered = knownFields.value
    .filter((field) => !(field in FACETS || ownFacets.value.includes(field)))
    .filter((field) => !field.startsWith("guessed_"))
    .sort();
  function choose(field: string) {
    chosenFacets.value = [...chosenFacets.value, field];
    setOpen(false);
  }
  return (
    <div class="facet">
      {isOpen ? (
        <Choice
          label="Field to count"
          options={[["", "Choose…"], ...offered.map((field) => [field, fieldLabel(field)])]}
          onChange={choose}
        />
      ) : (
        <button
          type="button"
          class="facet-more"
          onClick={() => loadFields().then(() => setOpen(true))}
        >
          Count another field
        </button>
      )}
    </div>
  );
}

function Facet({ field, title, isOwn }: { field: string; title: string; isOwn?: boolean }) {
  const counts = found.value?.facets[field] ?? [];
  const [shown, more] = useShortList(counts, SHORT_LIST);
  const hasChosen = counts.some(({ where }) => isChosen(where));
  // A value that every match has narrows nothing.
  const narrows = counts.length > 1 || counts.some(({ count }) => count < matchCount());
  if (!(isOwn || hasChosen || narrows)) return null;
  function hide() {
    chosenFacets.value = chosenFacets.value.filter((other) => other !== field);
  }
  return (
    <Section title={title} startsOpen={isOwn || field === "person"}>
      {shown.map(({ value, count, where }) => (
        <button
          key={where}
          type="button"
          aria-pressed={isChosen(where)}
          onClick={() => toggleFilter(where)}
        >
          <span class="clipped" title={value}>
            {value}
          </span>{" "}
          <span class="facet-count">{number(count)}</span>
        </button>
      ))}
      {more}
      {isOwn && (
        <button type="button" class="facet-more" onClick={hide}>
          Hide this field
        </button>
      )}
    </Section>
  );
}

/** Every item has one format, and facets count just the good matches. */
const matchCount = (): number =>
  found.value?.facets.format?.reduce((sum, { count }) => sum + count, 0) ?? 0;
