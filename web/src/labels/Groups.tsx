import { nameOf, textOf } from "../api/fields";
import { number, percent } from "../ui/format";
import { Thumb } from "../ui/Thumb";
import { field, isFromWords } from "./settings";
import { isTicked, pending, type Suggestion, saysNothing, tick } from "./suggestions";

/** The suggestions by label, so that a picture which does not belong stands out. */
export function Groups() {
  const groups = new Map<string, Suggestion[]>();
  for (const one of [...pending.value].sort((a, b) => b.confidence - a.confidence))
    groups.set(one.label, [...(groups.get(one.label) ?? []), one]);
  const labels = [...groups.keys()].sort(
    (a, b) => Number(saysNothing(a)) - Number(saysNothing(b)) || a.localeCompare(b),
  );
  return (
    <div class="label-groups">
      {labels.map((label) => (
        <Group key={label} label={label} members={groups.get(label) ?? []} />
      ))}
    </div>
  );
}

function Group({ label, members }: { label: string; members: Suggestion[] }) {
  const ticked = members.filter(isTicked).length;
  return (
    <section aria-label={label}>
      <h2>
        <label>
          <input
            type="checkbox"
            disabled={saysNothing(label)}
            checked={ticked === members.length}
            indeterminate={ticked > 0 && ticked < members.length}
            onChange={({ currentTarget }) => tick(members, currentTarget.checked)}
          />
          {saysNothing(label) ? "No idea" : label}
        </label>
        <small class="muted">
          {number(ticked)} of {number(members.length)}
        </small>
      </h2>
      <ul>
        {members.map((one) => (
          <Tile key={one.item.id} of={one} />
        ))}
      </ul>
    </section>
  );
}

function Tile({ of }: { of: Suggestion }) {
  const now = isFromWords.value ? "" : textOf(of.item, field.value);
  return (
    <li class={isTicked(of) ? "ticked" : undefined}>
      <Thumb item={of.item} />
      {!saysNothing(of.label) && (
        <label>
          <input
            type="checkbox"
            aria-label={`Label ${nameOf(of.item)} as ${of.label}`}
            checked={isTicked(of)}
            onChange={({ currentTarget }) => tick([of], currentTarget.checked)}
          />
        </label>
      )}
      <p>
        {now && now !== of.label && <span class="clipped">now {now}</span>}
        <b>{percent(of.confidence)}</b>
      </p>
    </li>
  );
}
