import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { address } from "../api/client";
import { isUnit, nameOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { quoted } from "../state/query";
import { go, HOME } from "../state/route";
import { fileName, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Failure } from "../ui/messages";
import { timeOf } from "../video/time";
import { Arranging } from "./Arranging";
import { routeTo, type Structure as Surroundings, useCurrent } from "./requests";
import { levelOf } from "./wording";

const FIRST_PARTS = 8;
const MORE_AT_ONCE = 100;

/** The details are made anew for each item, so the button that led there has to be found again. */
let lastStep: string | null = null;

/** Up to the root, through the siblings, and down to the parts. */
export function Structure({ item }: { item: Item }) {
  const [k, setK] = useState(FIRST_PARTS);
  const [structure, loading] = useCurrent<Surroundings>(`/items/${item.id}/structure?k=${k}`);
  if (!structure) return <Failure of={loading} />;
  const { above, parts, total } = structure;
  return (
    <div class="structure">
      <ul>
        {above.map((each, depth) => (
          <Entry key={each.id} item={each} depth={depth} />
        ))}
        <li class="here" aria-current="true" style={{ "--depth": above.length }}>
          <Label item={item} />
        </li>
        {parts.map((each) => (
          <Entry key={each.id} item={each} depth={above.length + 1} />
        ))}
        {parts.length < total && (
          <li style={{ "--depth": above.length + 1 }}>
            <button type="button" class="link" onClick={() => setK(k + MORE_AT_ONCE)}>
              {number(total - parts.length)} more
            </button>
          </li>
        )}
      </ul>
      {structure.siblings > 1 && (
        <p class="siblings">
          <Step icon="previous" label="Previous sibling" to={structure.previous} />
          <span class="muted">
            {number(structure.position)} of {number(structure.siblings)}
          </span>
          <Step icon="next" label="Next sibling" to={structure.next} />
        </p>
      )}
      {may.value.manage && <Arranging item={item} structure={structure} />}
    </div>
  );
}

function Entry({ item, depth }: { item: Item; depth: number }) {
  const to = item.kind === "folder" ? { ...HOME, filters: [folderFilter(item)] } : routeTo(item.id);
  return (
    <li style={{ "--depth": depth }}>
      <Link to={to} title={titleOf(item)}>
        <Label item={item} />
      </Link>
    </li>
  );
}

const folderFilter = (folder: Item) => `in:${quoted(folder.path ?? "")}`;

function titleOf(item: Item): string {
  if (item.kind === "shot") return timeOf(item, 1);
  if (item.page) return `Page ${item.page}`;
  return isUnit(item) ? nameOf(item) : textOf(item, "name") || fileName(nameOf(item));
}

function Label({ item }: { item: Item }) {
  return (
    <>
      {item.sha256 ? (
        <img src={address.preview(item)} alt="" loading="lazy" />
      ) : (
        <Icon name={isUnit(item) ? "stack" : "folder"} />
      )}
      <span class="clipped">{titleOf(item)}</span> {isUnit(item) && <small>{levelOf(item)}</small>}
    </>
  );
}

function Step({ icon, label, to }: { icon: "previous" | "next"; label: string; to: Item | null }) {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (lastStep !== label) return;
    lastStep = null;
    button.current?.focus();
  }, []);
  function step() {
    if (!to) return;
    lastStep = label;
    go(routeTo(to.id));
  }
  return (
    <button
      ref={button}
      type="button"
      class="button round"
      aria-label={label}
      aria-disabled={!to}
      title={to ? titleOf(to) : label}
      onClick={step}
    >
      <Icon name={icon} />
    </button>
  );
}
