import { useState } from "preact/hooks";
import { Section } from "../facets/Section";
import { PartChip } from "../search/Chip";
import { go, route } from "../state/route";
import { Confirm } from "../ui/Confirm";
import { capitalised } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { closeSheet, openSheet } from "../ui/overlays";
import { NameForm } from "./NameForm";
import { type SavedSearch, searchApi } from "./requests";
import { ShelfRow } from "./ShelfRow";
import { loadSavedSearches, routeOfSaved, savedIn, savedSearches } from "./saved";

export function SavedSearches() {
  if (!savedSearches.value?.length) return null;
  return (
    <Section title="Saved searches">
      <ul>
        {savedSearches.value.map((saved) => (
          <ShelfRow
            key={saved.id}
            name={saved.name}
            title={capitalised(saved.summary)}
            to={routeOfSaved(saved)}
            emblem={<Icon name="bookmark" />}
            onEdit={() => openSheet(<EditSearch saved={saved} />)}
          />
        ))}
      </ul>
    </Section>
  );
}

export function SavedChip() {
  if (route.value.saved === null || !savedSearches.value) return null;
  const saved = savedIn(route.value);
  return (
    <PartChip name="the saved search" part="saved" without={{ saved: null }}>
      <Icon name="bookmark" />
      <span class="clipped" title={saved?.summary}>
        {saved?.name ?? "A deleted search"}
      </span>
    </PartChip>
  );
}

function EditSearch({ saved }: { saved: SavedSearch }) {
  const [isDeleting, setDeleting] = useState(false);
  const done = () => loadSavedSearches().then(closeSheet);
  async function remove() {
    await searchApi.delete(saved);
    if (route.value.saved === saved.id) go({ saved: null }, { replace: true });
    await done();
  }
  return (
    <Sheet label="Saved search" class="keeping" onClose={closeSheet}>
      <p class="muted">{capitalised(saved.summary)}</p>
      <NameForm
        label="Name"
        name={saved.name}
        verb="Rename"
        work={(name) => searchApi.rename(saved, name).then(done)}
      />
      {isDeleting ? (
        <Confirm verb="Delete" work={remove} onClose={() => setDeleting(false)}>
          The search is forgotten. Its pictures stay in the library.
        </Confirm>
      ) : (
        <button type="button" class="button deleting" onClick={() => setDeleting(true)}>
          <Icon name="bin" />
          Delete this search
        </button>
      )}
    </Sheet>
  );
}
