import { TOLERANCE } from "../state/matching";
import { adjust, route } from "../state/route";
import { Fold } from "../ui/Fold";
import { Switch } from "../ui/fields";
import { isNarrow } from "../ui/media";

const LABELS: Record<keyof typeof TOLERANCE, string> = {
  position: "Position may differ",
  size: "Size may differ",
  rotation: "May be rotated",
  mirror: "May be mirrored",
};

/** How loosely the drawing is matched. On a phone it starts folded, to leave the results room. */
export function Tolerances() {
  const { tolerance, blank } = route.value.matching;
  return (
    <Fold title="How to match" startsOpen={!isNarrow.peek()}>
      <div class="tolerances">
        {(Object.keys(TOLERANCE) as (keyof typeof TOLERANCE)[]).map((name) => (
          <Switch
            key={name}
            label={LABELS[name]}
            isOn={tolerance[name]}
            onChange={(isOn) => adjust({ tolerance: { ...tolerance, [name]: isOn } })}
          />
        ))}
        <Switch
          label="Blank means empty, not unknown"
          isOn={blank === "empty"}
          onChange={(isOn) => adjust({ blank: isOn ? "empty" : "unknown" })}
        />
      </div>
    </Fold>
  );
}
