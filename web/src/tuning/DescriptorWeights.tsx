import type { Kind, Using } from "../state/matching";
import { PART_NAMES } from "../state/query";
import { found, search } from "../state/results";
import { go, route } from "../state/route";
import { Slider } from "../ui/fields";
import { useDescriptors } from "./descriptors";
import { Options } from "./Options";

/** A slider for each descriptor that answers this kind of part, at its set or learnt weight. */
export function DescriptorWeights({ kind, hasOptions }: { kind: Kind; hasOptions?: boolean }) {
  const { matching } = route.value;
  const answering = useDescriptors().filter(({ enabled, answers }) => enabled && kind in answers);
  const defaults: Using = Object.fromEntries(
    answering.map(({ name, answers }) => [name, { weight: answers[kind] ?? 0 }]),
  );
  const current = { ...(matching.using[kind] ?? defaults) };
  const learnt = search.value.feedback === "reweigh" ? found.value?.weights[kind] : undefined;
  for (const [name, weight] of Object.entries(learnt ?? {}))
    current[name] = { ...current[name], weight };

  function set(next: Using) {
    // What was learnt is kept, but the learning ends, or it would move the slider back.
    const byHand = learnt && { targets: [], feedback: null };
    const using = { ...matching.using, [kind]: next };
    go({ matching: { ...matching, using }, ...byHand }, { replace: !learnt });
  }

  if (!answering.length) return null;
  return (
    <fieldset>
      <legend>
        {PART_NAMES[kind]}: what counts {learnt && <small class="learnt">learnt</small>}
      </legend>
      {answering.map(({ name, label, options }) => {
        const chosen = current[name] ?? { weight: 0 };
        const change = (values: object) => set({ ...current, [name]: { ...chosen, ...values } });
        return (
          <div key={name}>
            <Slider
              label={label}
              most={Math.max(2, defaults[name]?.weight ?? 0)}
              value={chosen.weight}
              format={(weight) => (weight ? weight.toFixed(2) : "off")}
              onChange={(weight) => change({ weight })}
            />
            {hasOptions && chosen.weight > 0 && (
              <Options label={label} defaults={options} chosen={chosen} onChange={change} />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}
