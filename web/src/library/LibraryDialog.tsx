import "./library.css";
import "./settings.css";
import { Access } from "../accounts/Access";
import { may } from "../accounts/account";
import { Annotators } from "../annotations/Annotators";
import type { Status } from "../api/types";
import { Evaluate } from "../collecting/Evaluate";
import { exportCatalogue } from "../describing/Catalogue";
import { Backups } from "../history/Backups";
import { openHistory } from "../history/History";
import { importCatalogue } from "../importing/ImportDialog";
import { status } from "../state/status";
import { FileButton } from "../ui/fields";
import { counted, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Tabs } from "../ui/Tabs";
import { Vocabulary } from "../vocabulary/Vocabulary";
import { Descriptors } from "./Descriptors";
import { Folders } from "./Folders";
import { Model } from "./Model";
import { Offer } from "./Offer";
import { SkippedFiles } from "./SkippedFiles";
import { openTab, type Tab } from "./tabs";

const PANES = { Folders: FolderPane, Catalogue: CataloguePane, Search: SearchPane, Access };

export function LibraryButton() {
  const skipped = status.value?.skipped ?? 0;
  const tabs: Tab[] = may.value.manage ? (Object.keys(PANES) as Tab[]) : ["Catalogue", "Search"];
  const choose = (tab: Tab | null) => {
    openTab.value = tab;
  };
  const Pane = openTab.value && PANES[openTab.value];
  return (
    <>
      <button
        type="button"
        class="button shrinks library-opener"
        onClick={() => choose(tabs[0] ?? null)}
      >
        <Icon name="folder" />
        <span>Library {skipped > 0 && <small class="muted">{number(skipped)} skipped</small>}</span>
      </button>
      {openTab.value && Pane && status.value && (
        <Sheet label="Library" class="library" onClose={() => choose(null)}>
          <Tabs names={tabs} chosen={openTab.value} onChoose={choose}>
            <Pane status={status.value} />
          </Tabs>
        </Sheet>
      )}
    </>
  );
}

function FolderPane({ status }: { status: Status }) {
  return (
    <>
      <p class="muted">
        {counted(status.items, "picture")}, indexed in {status.library}
      </p>
      <Folders roots={status.roots} gone={status.gone} />
      {status.skipped > 0 && <SkippedFiles count={status.skipped} />}
    </>
  );
}

function CataloguePane() {
  return (
    <>
      {may.value.manage && (
        <Offer
          title="Import"
          about="Describe your pictures from a spreadsheet, EAD, Dublin Core, IIIF, MPEG-7 or DIDL."
        >
          <FileButton class="button outlined" onChoose={importCatalogue}>
            Import a catalogue…
          </FileButton>
        </Offer>
      )}
      <Offer title="Export" about="All descriptions, as a table or in a standard such as EAD.">
        <button type="button" class="button outlined" onClick={exportCatalogue}>
          Export the catalogue…
        </button>
      </Offer>
      <Offer title="History" about="Who changed what, and the way to undo it.">
        <button type="button" class="button outlined" onClick={openHistory}>
          Show history
        </button>
      </Offer>
      {may.value.manage && <Vocabulary />}
      {may.value.manage && <Backups />}
    </>
  );
}

function SearchPane({ status }: { status: Status }) {
  return (
    <>
      {may.value.manage && (
        <>
          <Annotators />
          <Descriptors status={status} />
          <Model status={status} />
        </>
      )}
      <Evaluate />
    </>
  );
}
