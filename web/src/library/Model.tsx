import type { Schemas, Status } from "../api/types";
import { isIndexing } from "../state/status";
import { Fold } from "../ui/Fold";
import { listed, number } from "../ui/format";

/** A model comes as name@revision. */
const nameOf = (model: string) => model.slice(0, model.lastIndexOf("@"));
const revisionOf = (model: string) => model.slice(model.lastIndexOf("@") + 1).slice(0, 8);

export function changeInWords(model: string, change: Schemas["ModelChange"]): string {
  const share = Math.floor((100 * change.done) / (change.total || 1));
  return `Changing the model to ${nameOf(change.to)} (${share}%). Until then, ${nameOf(model)} answers.`;
}

export function Model({ status }: { status: Status }) {
  const { model, model_change: change } = status;
  return (
    <section>
      <Fold title={<h3>Model</h3>} aside={nameOf(model).split("/").pop()}>
        <p class="muted">
          Searches by words and by subject are answered by {nameOf(model)}, revision{" "}
          {revisionOf(model)}. To change it, run <code>findsight add --model NAME</code>. Searching
          goes on meanwhile.
        </p>
      </Fold>
      {change && (
        <p class="indexing">
          <progress aria-label="Change of model" max={change.total || 1} value={change.done} />
          <span class="muted">
            {listed(
              `${number(change.done)} of ${number(change.total)} described by ${nameOf(change.to)}`,
              (status.paused || !isIndexing(status)) && "waiting",
            )}
          </span>
        </p>
      )}
    </section>
  );
}
