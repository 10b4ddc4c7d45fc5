import "./describing.css";
import { may } from "../accounts/account";
import { isChosen, toggleFilter } from "../browsing/filters";
import { Tree } from "../browsing/Tree";
import { Export } from "../collecting/Export";
import { openSheet } from "../collecting/overlays";
import { Icon } from "../ui/Icon";
import { NewUnit } from "./NewUnit";

export const UNITS = "kind:unit";

/** The tree of description units, in the left panel. */
export function Catalogue() {
  return (
    <Tree of="units" staysEmpty={may.value.manage}>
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
          {hasUnits && may.value.edit && (
            <button
              type="button"
              onClick={() =>
                openSheet(<Export chosen={{ search: {} }} title="Catalogue" isCatalogue />)
              }
            >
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
