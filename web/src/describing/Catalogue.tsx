import "./describing.css";
import { may } from "../accounts/account";
import { isChosen, toggleFilter } from "../browsing/filters";
import { Tree } from "../browsing/Tree";
import { Export } from "../collecting/Export";
import { importCatalogue } from "../importing/ImportDialog";
import { FileButton } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { openSheet } from "../ui/overlays";
import { NewUnit } from "./NewUnit";

export const UNITS = "kind:unit";

export function exportCatalogue(): void {
  openSheet(<Export chosen={{ search: {} }} title="Catalogue" isCatalogue />);
}

/** The tree of description units, in the left panel. */
export function Catalogue() {
  return (
    <Tree of="units" staysEmpty={may.value.edit}>
      {(hasUnits) => (
        <div class="catalogue-actions">
          {(hasUnits || isChosen(UNITS)) && (
            <button
              type="button"
              aria-pressed={isChosen(UNITS)}
              onClick={() => toggleFilter(UNITS)}
            >
              <Icon name="search" />
              Search descriptions
            </button>
          )}
          {may.value.manage && (
            <FileButton onChoose={importCatalogue}>
              <Icon name="open" />
              Import a catalogue
            </FileButton>
          )}
          {may.value.edit && (
            <button type="button" onClick={exportCatalogue}>
              <Icon name="download" />
              Export the catalogue
            </button>
          )}
          {may.value.manage && (
            <button type="button" onClick={() => openSheet(<NewUnit />)}>
              <Icon name="plus" />
              New unit
            </button>
          )}
        </div>
      )}
    </Tree>
  );
}
