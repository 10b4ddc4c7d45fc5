import { aspectOf, numberOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { bytes, date, listed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Thumb } from "../ui/Thumb";
import type { Copy } from "./api";

const EDITS: Record<Copy["edits"][number], string> = {
  identical: "Identical file",
  smaller: "Smaller",
  larger: "Larger",
  cropped: "Cropped",
  wider: "Shows more",
  border: "Border",
  mirrored: "Mirrored",
  turned: "Turned",
  tilted: "Tilted",
  tones: "Other tones",
};

const folderOf = ({ path }: Item) => path?.replace(/[/\\][^/\\]*$/, "") ?? "";

const FACTS: Record<string, (item: Item) => string> = {
  Pixels: (item) => `${textOf(item, "width")} × ${textOf(item, "height")}`,
  Format: (item) => textOf(item, "format").toUpperCase(),
  Size: (item) => bytes(numberOf(item, "size") ?? 0),
  Date: (item) => date(textOf(item, "date")) || "None",
  Folder: folderOf,
};

interface Props {
  copy: Copy;
  best: Copy;
  /** Whether a person chose the best. */
  isChosen: boolean;
  canBeMarked: boolean;
  /** Of the part that another copy shows. */
  outline: Copy["corners"] | undefined;
  onPointed: (isOn: boolean) => void;
  onChoose: (isChosen: boolean) => void;
  onDismiss: (dismissed: boolean) => void;
}

export function CopyTile({ copy, best, isChosen, canBeMarked, outline, ...on }: Props) {
  const { item, edits, dismissed } = copy;
  const isBest = copy === best && !dismissed;
  const name = listed(textOf(item, "name"), item.page && `page ${item.page}`);
  const aspect = aspectOf(item);
  return (
    <li
      class={dismissed ? "dismissed" : isBest ? "best" : undefined}
      aria-label={name}
      onPointerEnter={() => on.onPointed(true)}
      onPointerLeave={() => on.onPointed(false)}
      onFocusIn={() => on.onPointed(true)}
      onFocusOut={() => on.onPointed(false)}
    >
      <div class="copy-picture">
        <Thumb item={item} />
        {outline && (
          <svg viewBox={`0 0 ${aspect} 1`} role="img" aria-label="The part that the crop shows">
            <polygon points={outline.map(([x, y]) => [x * aspect, y]).join(" ")} />
          </svg>
        )}
      </div>
      <h3 class="clipped" title={item.path ?? ""}>
        {name}
      </h3>
      <p class="copy-edits">
        {isBest && (
          <b>
            <Icon name="star" />
            {isChosen ? "Your choice" : "Suggested best"}
          </b>
        )}
        {dismissed && <span>Not a duplicate</span>}
        {!dismissed && edits.map((edit) => <span key={edit}>{EDITS[edit]}</span>)}
        {!(isBest || dismissed || edits.length) && <span>Looks the same</span>}
      </p>
      <dl>
        {Object.entries(FACTS).map(([label, factOf]) => {
          const fact = factOf(item);
          const text = label === "Folder" ? textOf(item, "folder") : fact;
          return [
            <dt key={label}>{label}</dt>,
            <dd key={`${label} value`} class="clipped" title={fact}>
              {fact === factOf(best.item) ? text : <mark>{text}</mark>}
            </dd>,
          ];
        })}
      </dl>
      <div class="copy-actions">
        {(canBeMarked || dismissed) && (
          <button type="button" class="button" onClick={() => on.onDismiss(!dismissed)}>
            {dismissed ? "Undo" : "Not a duplicate"}
          </button>
        )}
        {canBeMarked && !dismissed && (!isBest || isChosen) && (
          <button type="button" class="button" onClick={() => on.onChoose(!isBest)}>
            {isBest ? "Undo choice" : "Make best"}
          </button>
        )}
      </div>
    </li>
  );
}
