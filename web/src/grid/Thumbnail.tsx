import { Excerpt } from "../annotations/Excerpt";
import { address } from "../api/client";
import { isUnit, nameOf } from "../api/fields";
import { SelectToggle } from "../collecting/SelectToggle";
import { selects } from "../collecting/selection";
import { UnitCard } from "../describing/UnitContent";
import { companionsOf } from "../describing/wording";
import { MarkButtons } from "../feedback/MarkButtons";
import { Outline } from "../regions/Outline";
import { hasRoomForPanel, pick } from "../state/focus";
import { addressOf, go, route } from "../state/route";
import { listed } from "../ui/format";
import { isModified } from "../ui/Link";
import { Scrub } from "../video/Scrub";
import { isRecorded } from "../video/time";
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
    hit.more?.length && `+${hit.more.length} more`,
    companionsOf(hit),
    hit.offline && "Offline",
  );

  function onClick(event: MouseEvent) {
    if (selects(event, hit.id)) return event.preventDefault();
    if (isModified(event)) return;
    event.preventDefault();
    const isEnter = event.detail === 0;
    if (isEnter || !hasRoomForPanel.value) go({ view: hit.id });
    else pick(hit.id);
  }

  return (
    <div class="tile" style={styleOf(tile)} data-item={hit.id}>
      <a
        href={addressOf({ view: hit.id })}
        aria-current={route.value.focus === hit.id}
        tabIndex={isTabStop ? 0 : -1}
        draggable={route.value.canvas}
        onDragStart={(event) => event.dataTransfer?.setData(DRAGGED_ITEM, String(hit.id))}
        onFocus={() => onFocus(hit.id)}
        onClick={onClick}
        onKeyDown={(event) => selects(event, hit.id) && event.preventDefault()}
      >
        {isUnit(hit) ? (
          <UnitCard unit={hit} />
        ) : (
          <img src={address.preview(hit)} alt="" decoding="async" draggable={false} />
        )}
        <Outline item={hit} />
        <Excerpt item={hit} />
        {isRecorded(hit) && <Scrub item={hit} />}
        {!isUnit(hit) && <span class="tile-name clipped">{nameOf(hit)}</span>}
        {badge && <span class="tile-badge">{badge}</span>}
      </a>
      {!isUnit(hit) && <SelectToggle item={hit} />}
      {!isUnit(hit) && <MarkButtons id={hit.id} isOnTile />}
    </div>
  );
}
