import type { Status } from "../api/types";
import { isIndexing } from "../state/status";
import { askingForDescriptors, useDescriptors } from "../tuning/descriptors";
import { Fold } from "../ui/Fold";
import { listed, number } from "../ui/format";
import { Failure } from "../ui/messages";
import { useSwitches } from "./switching";

const USES: Record<string, string> = {
  text: "words",
  example: "examples",
  sketch: "line drawings",
  paint: "paintings",
  colour: "colours",
};

export function Descriptors({ status }: { status: Status }) {
  const descriptors = useDescriptors().filter(({ writes }) => !writes);
  const { switchFor, question } = useSwitches();
  const { items, undescribed } = status;
  const switchedOn = descriptors.filter(({ enabled }) => enabled);
  return (
    <section>
      <Fold
        title={<h3>Ways of comparing pictures</h3>}
        aside={descriptors.length > 0 && `${switchedOn.length} of ${descriptors.length} on`}
      >
        <p class="muted">
          The usual ones suit most collections. One that you switch on describes all pictures in the
          background, and gets a slider under Tune.
        </p>
        <div class="descriptors">
          {descriptors.map((descriptor) => (
            <div key={descriptor.name}>
              {switchFor(descriptor)}
              <p class="muted">{listed(...Object.keys(descriptor.answers).map((k) => USES[k]))}</p>
            </div>
          ))}
        </div>
        {question}
      </Fold>
      {undescribed > 0 && (
        <p class="indexing">
          <progress aria-label="Pictures described" max={items} value={items - undescribed} />
          <span class="muted">
            {listed(
              `${number(items - undescribed)} of ${number(items)} described`,
              (status.paused || !isIndexing(status)) && "waiting",
            )}
          </span>
        </p>
      )}
      <Failure of={askingForDescriptors} />
    </section>
  );
}
