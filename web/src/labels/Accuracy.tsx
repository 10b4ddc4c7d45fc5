import "./accuracy.css";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { counted, number, percent } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { Thumb } from "../ui/Thumb";
import { requests, type Validation } from "./requests";
import { field, method } from "./settings";

const MOST_LABELS = 14;
const MOST_MISTAKES = 12;

export function Accuracy() {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button
        type="button"
        class="button outlined"
        disabled={!method.value}
        onClick={() => setOpen(true)}
      >
        Check accuracy
      </button>
      {isOpen && (
        <Sheet label="Accuracy" class="accuracy" onClose={close}>
          <Report onPick={close} />
        </Sheet>
      )}
    </>
  );
}

function Report({ onPick }: { onPick: () => void }) {
  const task = useTask();
  const [[result, items], setReport] = useState<[Validation | null, Item[]]>([null, []]);
  useEffect(() => {
    task.run(async (signal) => {
      const found = await requests.crossValidate({ ...method.value, field: field.value }, signal);
      const ids = found.mistakes.slice(0, MOST_MISTAKES).map(({ id }) => id);
      setReport([found, await api.items(ids, signal)]);
    });
  }, []);
  return (
    <div class="report">
      <p class="muted">
        Each picture's {field.value} is hidden in turn, and compared with what is suggested for it.
      </p>
      <Failure of={task} />
      {task.isRunning.value && <progress aria-label="Checking" />}
      {result && <Figures of={result} />}
      {result && <Matrix of={result} />}
      {items.length > 0 && <h3>The most confident mistakes</h3>}
      <ul class="voters" onClickCapture={onPick}>
        {items.map((item) => {
          const mistake = result?.mistakes.find(({ id }) => id === item.id);
          return (
            <li key={item.id}>
              <Thumb item={item} />
              <span class="clipped">{mistake?.truth}</span>
              <small class="muted clipped">as {mistake?.label}</small>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function Figures({ of: { accuracy, tested, sure, sure_accuracy } }: { of: Validation }) {
  return (
    <div class="figures">
      <p>
        <b>{percent(accuracy, 1)}</b> right, of {counted(tested, "picture")}
      </p>
      {sure_accuracy !== null && (
        <p>
          <b>{percent(sure_accuracy, 1)}</b> right, of the {number(sure)} with a confidence of{" "}
          {percent(0.5)} or more
        </p>
      )}
    </div>
  );
}

/** Of many labels, those in the commonest confusions. */
function Matrix({ of: { confusions } }: { of: Validation }) {
  const wrong = confusions.filter(({ truth, label }) => truth !== label);
  const named = [...wrong.sort((a, b) => b.count - a.count), ...confusions];
  const all = [...new Set(named.flatMap(({ truth, label }) => [truth, label]))];
  const labels = all.slice(0, MOST_LABELS);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section class="matrix" aria-label="Confusions" tabIndex={0}>
      <table>
        <caption>
          <h3>{all.length > labels.length ? "The most confused labels" : "Confusions"}</h3>
          <span class="muted">Rows are true labels, and columns are suggestions.</span>
        </caption>
        <thead>
          <tr>
            <td />
            {labels.map((label) => (
              <th key={label} scope="col" title={label}>
                <span class="clipped">{label}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((truth) => {
            const row = confusions.filter((pair) => pair.truth === truth);
            return (
              <tr key={truth}>
                <th scope="row" class="clipped" title={truth}>
                  {truth}
                </th>
                {labels.map((label) => {
                  const count = row.find((pair) => pair.label === label)?.count;
                  return (
                    <td key={label} class={count ? (label === truth ? "right" : "wrong") : ""}>
                      {count && number(count)}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
