import "./selection.css";
import { Filing } from "../describing/Filing";
import { BulkEdit } from "../history/BulkEdit";
import { pick } from "../state/focus";
import { go, HOME } from "../state/route";
import { number } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { openSheet, say, sayFailure } from "../ui/overlays";
import { AddToAlbum } from "./AddToAlbum";
import { Arrangement, moved } from "./Arrangement";
import { openAlbum, removeFromAlbum } from "./albumState";
import { Export } from "./Export";
import { clearSelection, deselect, selectAll, selection, setSelection } from "./selection";

const MOST_EXAMPLES = 200; // which an address can hold

/** The selection, for as long as there is one. */
export function Tray() {
  return selection.value.length > 0 ? <Selection ids={selection.value} /> : null;
}

function Selection({ ids }: { ids: number[] }) {
  const album = openAlbum.value;
  return (
    <section class="tray" aria-label="Selection">
      <header>
        <IconButton icon="close" label="Clear the selection" onClick={clearSelection} />
        <h2 aria-live="polite">{number(ids.length)} selected</h2>
        <button type="button" class="link" title="Add all the results" onClick={selectAll}>
          All
        </button>
      </header>
      <Arrangement
        label="Selected pictures"
        ids={ids}
        onMove={(id, before) => setSelection(moved(ids, id, before))}
        onRemove={deselect}
        onGone={deselect}
        onPick={pick}
      />
      <div class="tray-actions">
        <Action icon="search" label="Find similar" onClick={() => searchWith(ids)} />
        {album && (
          <Action
            icon="minus"
            label="Remove from album"
            onClick={() => removeFromAlbum(album, ids).catch(sayFailure)}
          />
        )}
        <Action
          icon="album"
          label="Add to album"
          onClick={() => openSheet(<AddToAlbum chosen={{ ids }} />)}
        />
        <Action icon="stack" label="Catalogue" onClick={() => openSheet(<Filing ids={ids} />)} />
        <Action icon="pen" label="Bulk edit" onClick={() => openSheet(<BulkEdit ids={ids} />)} />
        <Action
          icon="download"
          label="Export"
          onClick={() => openSheet(<Export chosen={{ ids }} />)}
        />
      </div>
    </section>
  );
}

/** As marks, several pictures teach the search what they have in common. */
function searchWith(ids: number[]): void {
  if (ids.length > MOST_EXAMPLES) say(`The search learns from the first ${MOST_EXAMPLES}.`);
  if (ids.length > 1) go({ ...HOME, relevant: ids.slice(0, MOST_EXAMPLES) });
  else go({ ...HOME, examples: ids.map((id) => ({ type: "item", id })) });
}

function Action({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button type="button" class="button" title={label} onClick={onClick}>
      <Icon name={icon} />
      <span>{label}</span>
    </button>
  );
}
