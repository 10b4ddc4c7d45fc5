import "./tuning.css";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Descriptor } from "../api/types";
import type { Kind, Using } from "../state/matching";
import { PART_NAMES } from "../state/query";
import { adjust, route } from "../state/route";
import { pollStatus, status } from "../state/status";
import { Slider, Switch } from "../ui/fields";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure, Note } from "../ui/messages";
import { Options } from "./Options";

/** For experts: which descriptors answer each kind of part in the query, and how they are fused. */
export function Tuning({ kinds }: { kinds: Kind[] }) {
  const { using, fuse } = route.value.matching;
  const descriptors = useSignal<Descriptor[]>([]);
  const asking = useTask();
  useEffect(() => {
    asking.run(async (signal) => {
      descriptors.value = await api.descriptors(signal);
    });
  }, []);

  function setEnabled(name: string, isOn: boolean) {
    // A search must not name a descriptor that is off.
    const others = Object.entries(using).map(([kind, { [name]: _, ...rest }]) => [kind, rest]);
    if (!isOn) adjust({ using: Object.fromEntries(others) });
    asking.run(async (signal) => {
      descriptors.value = await api.setEnabled(name, isOn, signal);
      pollStatus();
    });
  }

  if (!descriptors.value.length)
    return asking.error.value ? <Failure of={asking} /> : <p class="muted">Loading…</p>;

  const optional = descriptors.value.filter(
    ({ enabled, answers }) =>
      kinds.some((kind) => kind in answers) && !(enabled && Object.values(answers).some(Boolean)),
  );
  const waiting = status.value?.undescribed;
  return (
    <div class="tuning">
      {kinds.map((kind) => (
        <Weights key={kind} kind={kind} descriptors={descriptors.value} />
      ))}
      <Switch
        label="Fuse by rank, not by score"
        isOn={fuse === "rank"}
        onChange={(isOn) => adjust({ fuse: isOn ? "rank" : "score" })}
      />
      {optional.length > 0 && (
        <details class="fold">
          <summary>
            <Icon name="next" />
            More descriptors
          </summary>
          <p class="muted">
            One that is switched on describes the library in the background, and gets a slider.
          </p>
          {optional.map(({ name, label, enabled }) => (
            <Switch
              key={name}
              label={label}
              isOn={enabled}
              onChange={(isOn) => setEnabled(name, isOn)}
            />
          ))}
        </details>
      )}
      {waiting ? <Note>{counted(waiting, "picture")} still to describe.</Note> : null}
      <Failure of={asking} />
      <button type="button" class="link" onClick={() => adjust({ using: {}, fuse: "score" })}>
        Back to the defaults
      </button>
    </div>
  );
}

function Weights({ kind, descriptors }: { kind: Kind; descriptors: Descriptor[] }) {
  const { using } = route.value.matching;
  const answering = descriptors.filter(({ enabled, answers }) => enabled && kind in answers);
  const defaults: Using = Object.fromEntries(
    answering.map(({ name, answers }) => [name, { weight: answers[kind] ?? 0 }]),
  );
  const current = using[kind] ?? defaults;
  return (
    <fieldset>
      <legend>{PART_NAMES[kind]}</legend>
      {answering.map(({ name, label, options }) => {
        const chosen = current[name] ?? { weight: 0 };
        const set = (change: object) =>
          adjust({ using: { ...using, [kind]: { ...current, [name]: { ...chosen, ...change } } } });
        return (
          <div key={name}>
            <Slider
              label={label}
              most={Math.max(2, defaults[name]?.weight ?? 0)}
              value={chosen.weight}
              format={(weight) => (weight ? weight.toFixed(2) : "off")}
              onChange={(weight) => set({ weight })}
            />
            {chosen.weight > 0 && (
              <Options label={label} defaults={options} chosen={chosen} onChange={set} />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}
