import { address } from "../api/client";
import { nameOf } from "../api/fields";
import { listed } from "../ui/format";
import { Link } from "../ui/Link";
import { styleOf, type Tile } from "./layout";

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
      draggable={false}
      onFocus={() => onFocus(hit.id)}
      to={{ view: hit.id }}
    >
      <img src={address.preview(hit)} alt="" decoding="async" draggable={false} />
      <span class="tile-name clipped">{nameOf(hit)}</span>
      {badge && <span class="tile-badge">{badge}</span>}
    </Link>
  );
}
