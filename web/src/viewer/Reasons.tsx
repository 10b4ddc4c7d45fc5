import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Part, Reason } from "../api/types";
import { PART_NAMES } from "../state/query";
import { listed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";

/** The PNG, in Base64, that lies over the picture. */
export const overlay = signal<string | null>(null);

// Both outlast a picture, so that stepping through the results compares like with like.
const isOpen = signal(false);
/** Until a layer is chosen or put away, the first is shown. */
const chosen = signal<string | null | undefined>(undefined);

export function Reasons({ id, query }: { id: number; query: Part }) {
  return (
    <details
      class="fold reasons"
      open={isOpen.value}
      onToggle={({ currentTarget }) => {
        isOpen.value = currentTarget.open;
      }}
    >
      <summary>
        <Icon name="next" />
        Why it matched
      </summary>
      {isOpen.value && <Explanation id={id} query={query} />}
    </details>
  );
}

function Explanation({ id, query }: { id: number; query: Part }) {
  const reasons = useSignal<Reason[] | null>(null);
  const explaining = useTask();
  useEffect(() => {
    explaining.run(async (signal) => {
      reasons.value = await api.explain(id, query, signal);
    });
  }, [id, query]);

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
        <li key={index}>
          <span>
            {reason.label}
            <small class="muted">
              {listed(
                PART_NAMES[reason.part],
                reason.weight < 1 && `weight ${percent(reason.weight)}`,
              )}
            </small>
          </span>
          <meter value={reason.score} aria-label={`Score of ${reason.label}`} />
          <b>{reason.score.toFixed(2)}</b>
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

const percent = (share: number) => `${Math.round(100 * share)}%`;
