import { useEffect, useState } from "preact/hooks";
import { type Task, useTask } from "../api/task";
import type { Item } from "../api/types";
import type { Example } from "../state/route";
import { number, percent, sentence } from "../ui/format";
import { Thumb } from "../ui/Thumb";
import { type Classification, requests } from "./requests";
import { method, target } from "./settings";
import { accept, holds, saving, saysNothing } from "./suggestions";

/** The label for a picture under the present settings, unless there is none to ask about. */
export function useClassification(example: Example | null): [Classification | null, Task] {
  const task = useTask();
  const [result, setResult] = useState<Classification | null>(null);
  const chosen = method.value;
  useEffect(() => {
    setResult(null);
    if (!example || !chosen) return task.cancel();
    task.run(async (signal) => setResult(await requests.classify(example, chosen, signal)));
  }, [example?.id, chosen]);
  return [result, task];
}

/** The labels in the running, and the neighbours that voted. With an `item`, any can be accepted. */
export function Evidence({ of, item }: { of: Classification; item?: Item }) {
  const { label, confidence, problem, candidates = [], neighbours = [] } = of;
  if (!label) return <p class="muted">{sentence(problem ?? "")}</p>;
  const first = saysNothing(label) ? [] : [{ label, confidence }];
  const rows = [...first, ...candidates.filter((one) => one.label !== label)];
  return (
    <div class="evidence">
      <ul class="candidates" aria-label="Suggested labels">
        {rows.map(({ label, confidence }) => (
          <li key={label}>
            <span>{label}</span>
            <meter value={confidence} aria-label={`Confidence in ${label}`} />
            <small>{percent(confidence)}</small>
            {item && (
              <button
                type="button"
                class="button outlined"
                aria-label={`Save ${label} in ${target.value}`}
                disabled={holds(item, label) || saving.isRunning.value}
                onClick={() => accept({ [item.id]: label })}
              >
                {holds(item, label) ? "Saved" : "Accept"}
              </button>
            )}
          </li>
        ))}
      </ul>
      {neighbours.length > 0 && <p class="muted">Nearest labelled pictures, with their votes</p>}
      <ul class="voters" aria-label="Neighbours">
        {neighbours.map((voter) => (
          <li key={voter.id} title={`${voter.labels.join(", ")}; score ${number(voter.score, 2)}`}>
            <Thumb item={voter} />
            <span class="clipped">{voter.labels.join(", ")}</span>
            <small class="muted">{percent(voter.weight)}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
