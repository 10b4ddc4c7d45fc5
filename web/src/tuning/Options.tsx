import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { Switch } from "../ui/fields";
import { fieldLabel } from "../ui/format";
import { Icon } from "../ui/Icon";

type Values = Record<string, unknown>;

interface Props {
  label: string;
  defaults: Values;
  chosen: Values;
  onChange: (change: Values) => void;
}

/** A control for each option of a descriptor. The server says which values it does not take. */
export function Options({ label, defaults, chosen, onChange }: Props) {
  if (!Object.keys(defaults).length) return null;
  return (
    <details class="fold options">
      <summary aria-label={`Options of ${label}`}>
        <Icon name="next" />
        Options
      </summary>
      {Object.entries(defaults).map(([name, usual]) => {
        const value = name in chosen ? chosen[name] : usual;
        const label = fieldLabel(name);
        const set = (next: unknown) => onChange({ [name]: next });
        return typeof usual === "boolean" ? (
          <Switch key={name} label={label} isOn={Boolean(value)} onChange={set} />
        ) : (
          <Value key={name} label={label} value={value} onChange={set} />
        );
      })}
    </details>
  );
}

/** Numbers and lists are written as JSON. An empty field brings the default back. */
function Value(props: { label: string; value: unknown; onChange: (value: unknown) => void }) {
  const text =
    typeof props.value === "string"
      ? props.value
      : (JSON.stringify(props.value ?? undefined) ?? "");
  const typed = useSignal(text);
  useLayoutEffect(() => {
    typed.value = text;
  }, [text]);
  return (
    <label class="option">
      {props.label}
      <input
        type="text"
        class="field"
        placeholder="none"
        value={typed.value}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
        onChange={() => {
          props.onChange(meaningOf(typed.value.trim()));
          typed.value ||= text;
        }}
      />
    </label>
  );
}

function meaningOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text || undefined;
  }
}
