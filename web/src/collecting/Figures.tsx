import { counted, number } from "../ui/format";
import { Note } from "../ui/messages";
import type { Evaluation } from "./requests";

const UNMATCHED_SHOWN = 10;
const TOPICS_SHOWN = 200;
const [WIDTH, HEIGHT] = [300, 130];

const figure = (value = 0): string => value.toFixed(3);

export function Figures({ evaluation: { runs, unmatched, notice } }: { evaluation: Evaluation }) {
  const [first, other] = runs;
  if (!first) return null;
  const measures = Object.keys(first.means);
  const hardest = [...first.topics.entries()]
    .sort(([, a], [, b]) => (a.measures.AP ?? 0) - (b.measures.AP ?? 0))
    .slice(0, TOPICS_SHOWN);
  return (
    <div class="figures">
      {(notice || unmatched.length > 0) && (
        <Note>
          {notice}
          {unmatched.slice(0, UNMATCHED_SHOWN).map(({ message }) => (
            <small key={message}>{message}</small>
          ))}
          {unmatched.length > UNMATCHED_SHOWN && (
            <small>and {number(unmatched.length - UNMATCHED_SHOWN)} more</small>
          )}
        </Note>
      )}
      <Table
        caption={`Means of ${counted(first.topics.length, "topic")}`}
        head={["Settings", "mAP", ...measures.slice(1)]}
        rows={runs.map(({ name, means }) => [name, ...Object.values(means).map(figure)])}
      />
      {other?.difference && (
        <p>
          {other.name}: better on {counted(other.difference.better, "topic")} and worse on{" "}
          {number(other.difference.worse)} (p = {other.difference.p_value.toPrecision(2)}).
        </p>
      )}
      <svg viewBox={`-30 -8 ${WIDTH + 40} ${HEIGHT + 26}`} role="img">
        <title>Precision against recall</title>
        <path d={`M0 0V${HEIGHT}H${WIDTH}`} />
        <text x={-5} y={4} text-anchor="end">
          1
        </text>
        <text transform={`translate(-6 ${HEIGHT / 2}) rotate(-90)`}>Precision</text>
        {["0", "Recall", "1"].map((text, place) => (
          <text key={text} x={(place * WIDTH) / 2} y={HEIGHT + 13}>
            {text}
          </text>
        ))}
        {runs.map(({ name, curve }) => (
          <polyline
            key={name}
            points={curve.map((y, x) => `${(x * WIDTH) / 10},${(1 - y) * HEIGHT}`).join(" ")}
          />
        ))}
      </svg>
      {other && <p class="muted">The dashed line is {other.name}.</p>}
      <Table
        caption="The hardest topics first"
        head={["Topic", "Rank", ...measures, ...(other ? ["AP compared"] : [])]}
        rows={hardest.map(([place, { topic, rank, measures }]) => [
          topic,
          rank === null ? "–" : number(rank),
          ...Object.values(measures).map(figure),
          ...(other ? [figure(other.topics[place]?.measures.AP)] : []),
        ])}
      />
    </div>
  );
}

function Table({ caption, head, rows }: { caption: string; head: string[]; rows: string[][] }) {
  return (
    <table>
      <caption>{caption}</caption>
      <thead>
        <tr>
          {head.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr key={cells[0]}>
            {cells.map((cell, column) => (
              <td key={head[column]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
