/** In what a neighbour is like the picture in the middle. */

import type { Descriptor } from "../api/types";
import type { Using } from "../state/matching";
import { percent } from "../ui/format";
import type { Neighbour } from "./requests";

const HUES = [185, 75, 330, 265, 135, 30];

const colourOf = (place: number): string =>
  `oklch(${place < HUES.length ? 75 : 55}% 0.14 ${HUES[place % HUES.length]})`;

export function WeightBar({
  weights,
  ways,
}: {
  weights: Neighbour["weights"];
  ways: Descriptor[];
}) {
  const shares = ways.map(({ name, label }) => ({ name, label, share: weights[name] ?? 0 }));
  const leading = shares.filter(({ share }) => share >= 0.1).sort((a, b) => b.share - a.share);
  const words = leading.slice(0, 2).map(({ label, share }) => `${label} ${percent(share)}`);
  return (
    <div class="network-weights">
      <small>{words.join("\n")}</small>
      <span>
        {shares.map(({ name, share }, place) => (
          <i key={name} style={{ flexGrow: share, background: colourOf(place) }} />
        ))}
      </span>
    </div>
  );
}

export function Legend({ ways }: { ways: Descriptor[] }) {
  return (
    <p class="network-legend muted">
      {ways.length > 0 && "Alike in"}
      {ways.map(({ name, label }, place) => (
        <span key={name} style={{ "--colour": colourOf(place) }}>
          {label}
        </span>
      ))}
    </p>
  );
}

/** As the sliders of an example take them. */
export function meanWeights(neighbours: Neighbour[]): Using {
  const total = (name: string) => neighbours.reduce((sum, n) => sum + (n.weights[name] ?? 0), 0);
  return Object.fromEntries(
    Object.keys(neighbours[0]?.weights ?? {}).map((name) => [
      name,
      { weight: Number((total(name) / neighbours.length).toFixed(3)) },
    ]),
  );
}
