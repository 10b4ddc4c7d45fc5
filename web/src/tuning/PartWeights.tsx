import { address } from "../api/client";
import { drawnParts } from "../state/drawing";
import { keyOfExample, UNWANTED_WEIGHT, weightOf } from "../state/query";
import { go, route } from "../state/route";
import { Slider, Switch } from "../ui/fields";
import { number } from "../ui/format";

/** How much each part of the query counts, and whether for or against a picture. */
export function PartWeights() {
  const { words, unwanted, examples, palette } = route.value;
  return (
    <fieldset>
      <legend>How much each part counts</legend>
      {route.value.saved !== null && <Weight part="saved" label="Saved search" />}
      {words && <Weight part="words" label={`“${words}”`} />}
      {examples.map((example, index) => (
        <Weight
          key={index}
          part={keyOfExample(example)}
          label={examples.length > 1 ? `Example ${index + 1}` : "Example"}
          picture={address.example(example)}
        />
      ))}
      {drawnParts.value.length > 0 && <Weight part="drawing" label="Drawing" />}
      {Object.keys(palette).length > 0 && <Weight part="colours" label="Colours" />}
      {unwanted && <Weight part="unwanted" label={`Not “${unwanted}”`} />}
      <label class="option">
        Should not show
        <input
          type="text"
          class="field"
          placeholder="such as people"
          defaultValue={unwanted}
          onChange={({ currentTarget }) => go({ unwanted: currentTarget.value })}
        />
      </label>
    </fieldset>
  );
}

function Weight({ part, label, picture }: { part: string; label: string; picture?: string }) {
  const weight = weightOf(route.value, part);
  const set = (next: number) =>
    go({ weights: { ...route.value.weights, [part]: next } }, { replace: true });
  return (
    <div class="part-weight">
      {picture && <img src={picture} alt="" />}
      <Slider
        label={label}
        least={0.1}
        most={2}
        step={0.1}
        value={Math.abs(weight)}
        format={(size) => `${weight < 0 ? "−" : "×"}${number(size, 1)}`}
        onChange={(size) => set(weight < 0 ? -size : size)}
      />
      {part !== "unwanted" && (
        <Switch
          label="Unwanted"
          isOn={weight < 0}
          onChange={(isOn) => set(isOn ? UNWANTED_WEIGHT : 1)}
        />
      )}
    </div>
  );
}
