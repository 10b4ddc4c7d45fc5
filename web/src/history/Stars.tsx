import "./history.css";
import { useId, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { api } from "../api/client";
import { numberOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { showEdited } from "../state/focus";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";

const STARS = [1, 2, 3, 4, 5];

interface Props {
  value: number | null;
  onChange: (stars: number) => void;
}

/** Radio buttons, so arrow keys work. */
export function Stars({ value, onChange }: Props) {
  const name = useId();
  return (
    // The viewer would go to the next picture.
    <fieldset
      class="stars"
      aria-label="Rating"
      onKeyDown={(event) => event.key.startsWith("Arrow") && event.stopPropagation()}
    >
      {[...STARS, 0].map((stars) => (
        <label
          key={stars}
          class={!stars ? "none" : stars <= (value ?? 0) ? "lit" : undefined}
          title={stars ? counted(stars, "star") : "No stars"}
        >
          <input
            type="radio"
            name={name}
            aria-label={stars ? counted(stars, "star") : "No stars"}
            checked={stars === value}
            onChange={() => onChange(stars)}
          />
          <Icon name={stars ? "star" : "close"} />
        </label>
      ))}
    </fieldset>
  );
}

export function Rating({ item }: { item: Item }) {
  const [chosen, setChosen] = useState<number | null>(null);
  const saving = useTask();
  if (!may.value.edit) return null;
  function rate(rating: number) {
    setChosen(rating);
    saving.run(async (signal) => showEdited(await api.edit(item.id, { rating }, signal)));
  }
  return (
    <div>
      <Stars
        value={saving.isRunning.value ? chosen : (numberOf(item, "rating") ?? 0)}
        onChange={rate}
      />
      <Failure of={saving} />
    </div>
  );
}
