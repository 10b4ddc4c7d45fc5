import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { matchingPart } from "../api/client";
import { select } from "../collecting/selection";
import { search } from "../state/results";
import { counted, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { Gallery } from "./parts";
import { usable, useViewReply } from "./reply";
import { explore } from "./requests";
import { look, vantage } from "./vantage";

const PAGE_SIZE = 100;

function close(): void {
  document.querySelector<HTMLElement>(".overview-map [aria-expanded=true]")?.focus();
  look({ open: null });
}

/** The pictures in one cell of the overview. */
export function CellDrawer({ column, row }: { column: number; row: number }) {
  const [k, setK] = useState(PAGE_SIZE);
  const body = { ...matchingPart(search.value), level: vantage.value.level, column, row, k };
  const reply = useViewReply(body, (signal) => explore.cell(body, signal));
  const { items = [], count = 0, hits = 0 } = usable(reply) ?? {};
  const [matches, others] = [items.slice(0, hits), items.slice(hits)];
  const selected = hits ? matches : items;
  return (
    <section
      class="overview-cell"
      aria-label="In this tile"
      aria-busy={reply.isStale}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <header>
        <h2>
          {hits
            ? `${counted(hits, "match", "matches")} among ${number(count)}`
            : count
              ? counted(count, "picture")
              : "In this tile"}
        </h2>
        {selected.length > 0 && may.value.edit && (
          <button type="button" class="button" onClick={() => select(selected.map(({ id }) => id))}>
            Select {number(selected.length)}
          </button>
        )}
        <IconButton icon="close" label="Close the tile" onClick={close} />
      </header>
      <div>
        <Failure of={reply.task} />
        {hits > 0 && <Gallery label="Matches" items={matches} />}
        {hits > 0 && others.length > 0 && <h3 class="muted">Others like them</h3>}
        {others.length > 0 && <Gallery label="Pictures of the tile" items={others} />}
        {items.length < count && (
          <button type="button" class="button" onClick={() => setK(2 * k)}>
            Show more
          </button>
        )}
      </div>
    </section>
  );
}
