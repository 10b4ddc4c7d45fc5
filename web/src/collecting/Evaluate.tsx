import "./evaluation.css";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Descriptor } from "../api/types";
import { Fold } from "../ui/Fold";
import { inBase64 } from "../ui/files";
import { Failure } from "../ui/messages";
import { Figures } from "./Figures";
import { type Evaluation, evaluate } from "./requests";

const SETTINGS: Record<string, object> = {
  "Exact search": { exact: true },
  "Varied results first": { diverse: true },
  "Drawings as placed": { position: false, size: false },
  "Mirrored too": { mirror: true },
};

/** A part of the library's dialog: how well its searches do on someone's own judgements. */
export function Evaluate() {
  const [descriptors, setDescriptors] = useState<Descriptor[]>([]);
  const [evaluation, setEvaluation] = useState<Evaluation | null>(null);
  const [listing, measuring] = [useTask(), useTask()];
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    if (isOpen) listing.run(async (signal) => setDescriptors(await api.descriptors(signal)));
  }, [isOpen]);
  const choices = { ...SETTINGS };
  for (const { name, label, enabled } of descriptors)
    if (enabled) choices[`Only ${label}`] = { using: name };

  function measure(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const compared = form.get("compare") as string;
    setEvaluation(null);
    measuring.run(async (signal) => {
      const files = (form.getAll("pictures") as File[]).filter(({ name }) => name);
      const pictures = await Promise.all(files.map(async (f) => [f.name, await inBase64(f)]));
      const body = {
        topics: await inBase64(form.get("topics") as File),
        judgements: await inBase64(form.get("judgements") as File),
        pictures: Object.fromEntries(pictures),
        compare: compared ? { [compared]: choices[compared] } : {},
      };
      setEvaluation(await evaluate(body, signal));
    });
  }

  return (
    <section class="evaluation">
      <Fold title={<h3>Measure how well it finds</h3>} onToggle={setOpen}>
        <form onSubmit={measure}>
          <label>
            <b>Topics</b>
            <input type="file" name="topics" required />
            <small class="muted">
              CSV with the columns topic and text, example or sketch; or TREC topics
            </small>
          </label>
          <label>
            <b>Judgements</b>
            <input type="file" name="judgements" required />
            <small class="muted">CSV with topic, document and relevance; or TREC qrels</small>
          </label>
          <label>
            <b>Pictures</b>
            <input type="file" name="pictures" multiple />
            <small class="muted">Any that topics name, and that are not in the library</small>
          </label>
          <label>
            <b>Compare with</b>
            <select class="field" name="compare">
              <option value="">Nothing</option>
              {Object.keys(choices).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <footer>
            <button type="submit" class="button primary" disabled={measuring.isRunning.value}>
              {measuring.isRunning.value ? "Measuring…" : "Measure"}
            </button>
            {measuring.isRunning.value && (
              <button type="button" class="button" onClick={() => measuring.cancel()}>
                Stop
              </button>
            )}
          </footer>
        </form>
        <Failure of={measuring} />
        {evaluation && <Figures evaluation={evaluation} />}
      </Fold>
    </section>
  );
}
