import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Reason } from "../api/types";
import { PART_NAMES } from "../state/query";
import { search } from "../state/results";
import { route } from "../state/route";
import { Fold } from "../ui/Fold";
import { capitalised, listed } from "../ui/format";
import { Failure } from "../ui/messages";

/** The PNG, in Base64, that lies over the picture. */
const overlay = signal<string | null>(null);

// Both outlast a picture, so that stepping through the results compares like with like.
const isOpen = signal(false);
/** Until a layer is chosen or put away, the first is shown. */
const chosen = signal<string | null | undefined>(undefined);

export function Overlay() {
  return overlay.value ? (
    <img class="overlay" src={`data:image/png;base64,${overlay.value}`} alt="" draggable={false} />
  ) : null;
}

export function Reasons({ id }: { id: number }) {
  return (
    <Fold
      title="Why it matched"
      class="reasons"
      isOpen={isOpen.value}
      onToggle={(open) => {
        isOpen.value = open;
      }}
    >
      <Explanation id={id} />
    </Fold>
  );
}

function Explanation({ id }: { id: number }) {
  const reasons = useSignal<Reason[] | null>(null);
  const explaining = useTask();
  useEffect(() => {
    explaining.run(async (signal) => {
      reasons.value = await api.explain(id, search.value, signal);
    });
  }, [id, search.value]);

  const layers = (reasons.value ?? []).flatMap((reason, index) =>
    Object.entries(reason.layers).map(([caption, png]) => {
      return { key: `${index} ${reason.descriptor} ${caption}`, reason, caption, png };
    }),
  );
  const shown =
    chosen.value === null ? null : (layers.find(({ key }) => key === chosen.value) ?? layers[0]);
  useEffect(() => {
    overlay.value = shown?.png ?? null;
    return () => {
      overlay.value = null;
    };
  }, [shown?.png]);

  if (explaining.error.value) return <Failure of={explaining} />;
  if (!reasons.value) return <p class="muted">Comparing…</p>;
  if (!reasons.value.length) return <p class="muted">Only its names and captions were searched.</p>;
  return (
    <ul>
      {reasons.value.map((reason, index) => (
        <li key={index} class={reason.share < 0 ? "against" : undefined}>
          <span>
            {reason.label}
            <small class="muted">
              {listed(partName(reason, reasons.value ?? []), `score ${reason.score.toFixed(2)}`)}
            </small>
          </span>
          <meter value={Math.abs(reason.share)} aria-label={`Share of ${reason.label}`} />
          <b>{percent(reason.share)}</b>
          <p class="layers">
            {layers
              .filter((layer) => layer.reason === reason)
              .map((layer) => (
                <button
                  key={layer.key}
                  type="button"
                  aria-pressed={layer === shown}
                  onClick={() => {
                    chosen.value = layer === shown ? null : layer.key;
                  }}
                >
                  {layer.caption}
                </button>
              ))}
          </p>
        </li>
      ))}
    </ul>
  );
}

const percent = (share: number) => `${Math.round(100 * share)}%`.replace("-", "−");

function partName({ part, part_number }: Reason, all: Reason[]): string {
  if (part !== "text") return PART_NAMES[part] ?? capitalised(part);
  const { words, unwanted } = route.value;
  const isFirst = all.find((reason) => reason.part === "text")?.part_number === part_number;
  return words && isFirst ? `“${words}”` : `Not “${unwanted}”`;
}
