import { useEffect, useState } from "preact/hooks";
import { useWays } from "../tuning/descriptors";
import { Switch } from "../ui/fields";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { change, field, fields, isFromWords, type Name, needsTarget, settings } from "./settings";

const SOURCES = { "": "From examples", words: "From words" };
const VOTES = {
  "": "Automatic",
  fitted: "Fitted to the picture",
  steep: "Mostly the nearest",
  distance: "By distance",
  plain: "One each",
};
const HIERARCHIES = { "": "Automatic", flat: "None", path: "Paths", code: "Codes, such as IRMA" };

export function Controls() {
  const [hasOptions, setOptions] = useState(false);
  return (
    <div class="label-controls">
      <div>
        <fieldset class="sorts" aria-label="Where labels come from">
          {Object.entries(SOURCES).map(([from, label]) => (
            <button
              key={from}
              type="button"
              aria-pressed={settings.value.from === from}
              onClick={() => change({ from })}
            >
              {label}
            </button>
          ))}
        </fieldset>
        {isFromWords.value ? (
          <Typed name="words" label="Labels" hint="portrait, landscape, map" />
        ) : (
          <FieldChoice />
        )}
        {needsTarget.value && <Typed name="into" label="Save in" hint="tag" />}
        <button
          type="button"
          class="button"
          aria-expanded={hasOptions}
          onClick={() => setOptions(!hasOptions)}
        >
          <Icon name="tune" />
          Options
        </button>
      </div>
      {hasOptions && (
        <div class="expert">
          {!isFromWords.value && <VoteOptions />}
          <Choice name="hierarchy" label="Levels" choices={HIERARCHIES} />
        </div>
      )}
    </div>
  );
}

export function FieldChoice() {
  const choices: Record<string, string> = { [field.value]: field.value };
  for (const { name, labels } of fields.value ?? [])
    choices[name] = `${name} (${counted(labels, "label")})`;
  choices.path = "path of folders";
  const sorted = Object.fromEntries(Object.entries(choices).sort());
  return <Choice name="field" label="Field" choices={sorted} value={field.value} />;
}

function VoteOptions() {
  const labels = Object.fromEntries(useWays().map(({ name, label }) => [name, label]));
  const { using, relabel } = settings.value;
  return (
    <>
      <Choice name="using" label="Compare by" choices={labels} value={using || "subject"} />
      <Choice name="vote" label="Vote" choices={VOTES} />
      <Typed name="k" label="Neighbours" hint="auto" />
      <Typed name="among" label="Examples" hint="any, or a filter" />
      <Switch
        label="Also labelled pictures"
        isOn={Boolean(relabel)}
        onChange={(isOn) => change({ relabel: isOn ? "1" : "" })}
      />
    </>
  );
}

interface Setting {
  name: Name;
  label: string;
}

function Choice(props: Setting & { choices: Record<string, string>; value?: string }) {
  const { name, label, choices, value = settings.value[name] } = props;
  return (
    <label class="label-setting">
      {label}
      <select
        class="field"
        value={value}
        onChange={({ currentTarget }) => change({ [name]: currentTarget.value })}
      >
        {Object.entries(choices).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function Typed({ name, label, hint }: Setting & { hint: string }) {
  const value = settings.value[name];
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  return (
    <label class={`label-setting of-${name}`}>
      {label}
      <input
        type="text"
        inputMode={name === "k" ? "numeric" : "text"}
        class="field"
        placeholder={hint}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => change({ [name]: currentTarget.value.trim() })}
      />
    </label>
  );
}
