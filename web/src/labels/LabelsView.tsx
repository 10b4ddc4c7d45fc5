import "./labels.css";
import { useEffect } from "preact/hooks";
import { address } from "../api/client";
import { type Example, route } from "../state/route";
import { Slider } from "../ui/fields";
import { counted, listed, number, percent, sentence } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure, Placeholder } from "../ui/messages";
import { Accuracy } from "./Accuracy";
import { Controls } from "./Controls";
import { Evidence, useClassification } from "./Evidence";
import { Groups } from "./Groups";
import { Outcome } from "./Outcome";
import {
  change,
  field,
  isFromWords,
  loadingFields,
  method,
  needsTarget,
  useFields,
} from "./settings";
import {
  accept,
  isTicked,
  labelsOf,
  pending,
  progress,
  relabel,
  saved,
  saving,
  suggestAfresh,
  suggesting,
  suggestMore,
  threshold,
  where,
} from "./suggestions";

export function LabelsView() {
  useFields();
  useEffect(() => {
    suggestAfresh();
    return () => suggesting.cancel();
  }, [method.value, where.value, relabel.value]);
  const { done, total, labelled } = progress.value;
  const isByFolder = needsTarget.value && !isFromWords.value && !relabel.value;
  return (
    <main class="results labels" aria-busy={suggesting.isRunning.value}>
      <header class="summary">
        <h1>Labels</h1>
        <p class="muted" role="status">
          {listed(
            done > 0 && counted(pending.value.length, "suggestion"),
            done < total && `${number(done)} of ${counted(total, "picture")} looked at`,
            labelled > 0 && `${number(labelled)} already labelled`,
          )}
        </p>
        <Accuracy />
      </header>
      <Controls />
      {isByFolder && (
        <p class="muted hint">
          {where.value
            ? "The pictures outside the filter serve as examples."
            : "To sort new pictures, filter by their folder. The others then serve as examples."}
        </p>
      )}
      {route.value.words && (
        <p class="muted hint">Only the filters of the search apply here, and not its words.</p>
      )}
      <Failure of={loadingFields} />
      {route.value.examples.map((example) => (
        <Asked key={example.id} example={example} />
      ))}
      {(pending.value.length > 0 || saved.value) && <AcceptBar />}
      {pending.value.length ? <Groups /> : <NoSuggestions />}
      {pending.value.length > 0 && <Failure of={suggesting} />}
      {!suggesting.isRunning.value && <GoOn />}
    </main>
  );
}

/** What has been accepted votes too, so the rest may be worth another round. */
function GoOn() {
  const { done, total } = progress.value;
  const hasLearnt = saved.value && !needsTarget.value && pending.value.length > 0;
  if (done >= total && !hasLearnt) return null;
  return (
    <button
      type="button"
      class="button outlined more"
      onClick={done < total ? suggestMore : suggestAfresh}
    >
      {done < total ? "Suggest more" : "Suggest again, with the new labels"}
    </button>
  );
}

/** A picture that was dropped on the page, or is the search's example. */
function Asked({ example }: { example: Example }) {
  const [result, task] = useClassification(example);
  return (
    <section class="asked" aria-label="Label of the example">
      <img src={address.example(example)} alt="The example" />
      <div>
        <Failure of={task} />
        {result && <Evidence of={result} />}
      </div>
    </section>
  );
}

function AcceptBar() {
  const ticked = pending.value.filter(isTicked);
  return (
    <div class="accept-bar">
      <Slider
        label="Confidence"
        value={threshold.value}
        format={(least) => `${percent(least)}+`}
        onChange={(value) => {
          threshold.value = value;
        }}
      />
      <Outcome />
      <button
        type="button"
        class="button primary"
        disabled={!ticked.length || saving.isRunning.value}
        onClick={() => accept(labelsOf(ticked))}
      >
        <Icon name="check" />
        Accept {number(ticked.length)}
      </button>
    </div>
  );
}

function NoSuggestions() {
  const error = suggesting.error.value;
  const { done, total, labelled } = progress.value;
  if (isFromWords.value && !method.value) {
    return (
      <Placeholder icon="tag" title="Name the labels">
        <p>Type them with commas between, and press Enter. Each picture gets the one that fits.</p>
      </Placeholder>
    );
  }
  if (error) {
    return (
      <Placeholder icon="warning" title="No suggestions">
        <p role="alert">{sentence(error.message)}</p>
        <Action label="Try again" onClick={suggestAfresh} />
      </Placeholder>
    );
  }
  if (suggesting.isRunning.value || !method.value) {
    return (
      <Placeholder icon="tag" title="Comparing pictures…">
        <p>Nothing is saved until you accept it.</p>
      </Placeholder>
    );
  }
  if (done < total) return null;
  if (labelled && !total) {
    return (
      <Placeholder icon="check" title={`All of these have a value for ${field.value}`}>
        <p>A second opinion shows the pictures whose neighbours suggest another label.</p>
        <Action label="Get a second opinion" onClick={() => change({ relabel: "1" })} />
      </Placeholder>
    );
  }
  return (
    <Placeholder icon={total ? "check" : "picture"} title="Nothing to label">
      <p>{total ? "No suggestion is left for these pictures." : "Add pictures, or filter less."}</p>
    </Placeholder>
  );
}

function Action({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" class="button primary" onClick={onClick}>
      {label}
    </button>
  );
}
