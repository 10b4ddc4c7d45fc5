import type { ComponentChildren } from "preact";
import { weightOf } from "../state/query";
import { go, type Route, route } from "../state/route";
import { number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";

interface Props {
  name: string;
  onRemove: () => void;
  children: ComponentChildren;
}

export function Chip({ name, onRemove, children }: Props) {
  return (
    <span class="chip">
      {children}
      <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />
    </span>
  );
}

/** The chip of a part of the query, which has a weight. */
export function PartChip(
  props: Omit<Props, "onRemove"> & { part: string; without: Partial<Route> },
) {
  const { name, part, without, children } = props;
  const { [part]: _, ...weights } = route.value.weights;
  return (
    <Chip name={name} onRemove={() => go({ ...without, weights })}>
      {children}
      <WeightButton name={name} part={part} />
    </Chip>
  );
}

export function WeightButton({ name, part }: { name: string; part: string }) {
  const weight = weightOf(route.value, part);
  const text = `${weight < 0 ? "−" : "×"}${number(Math.abs(weight), 1)}`;
  return (
    <button
      type="button"
      class={weight < 0 ? "weight negative" : "weight"}
      popovertarget="tuning"
      title={`How much ${name} should count`}
      aria-label={`Weight of ${name}: ${text}`}
    >
      {weight === 1 ? <Icon name="tune" /> : text}
    </button>
  );
}
