import { useId } from "preact/hooks";
import type { Method } from "../state/marks";
import { search } from "../state/results";
import { go } from "../state/route";
import { Fold } from "../ui/Fold";

const METHODS: Record<Method, [name: string, meaning: string]> = {
  learn: ["Learn", "Finds what sets the wanted pictures apart"],
  move: ["Move the search", "Towards the wanted pictures, away from the others"],
  expand: ["Add examples", "Also finds what is like any wanted picture"],
  reweigh: ["Adjust the sliders", "Refits the weights of an example or a drawing"],
  hide: ["Only hide", "Leaves the other results as they are"],
};

export function Learning() {
  const group = useId();
  return (
    <Fold title="How marks are used" class="learning">
      {(Object.keys(METHODS) as Method[]).map((method) => (
        <label key={method}>
          <input
            type="radio"
            name={group}
            checked={method === (search.value.feedback ?? "learn")}
            onChange={() => go({ feedback: method }, { replace: true })}
          />
          {METHODS[method][0]} <small class="muted">{METHODS[method][1]}</small>
        </label>
      ))}
    </Fold>
  );
}
