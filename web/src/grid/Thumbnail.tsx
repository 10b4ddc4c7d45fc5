import { address } from "../api/client";
import { nameOf } from "../api/fields";
import { Outline } from "../regions/Outline";
import { route } from "../state/route";
import { listed } from "../ui/format";
import { Link } from "../ui/Link";
import { styleOf, type Tile } from "./layout";

/** The type under which a dragged tile carries its item's id. */
export const DRAGGED_ITEM = "application/x-findsight-item";

interface Props {
  tile: Tile;
  isTabStop: boolean;
  onFocus: (id: number) => void;
}

export function Thumbnail({ tile, isTabStop, onFocus }: Props) {
  const { hit } = tile;
  const badge = listed(
    hit.page && `Page ${hit.page}`,
    hit.companions?.length && "+ RAW",
    hit.offline && "Offline",
  );
  return (
    <Link
      class="tile"
      style={styleOf(tile)}
      tabIndex={isTabStop ? 0 : -1}
      draggable={route.value.canvas}
      onDragStart={(event) => event.dataTransfer?.setData(DRAGGED_ITEM, String(hit.id))}
      onFocus={() => onFocus(hit.id)}
      to={{ view: hit.id }}
    >
      <img src={address.preview(hit)} alt="" decoding="async" draggable={false} />
      <Outline item={hit} />
      <span class="tile-name clipped">{nameOf(hit)}</span>
      {badge && <span class="tile-badge">{badge}</span>}
    </Link>
  );
}
