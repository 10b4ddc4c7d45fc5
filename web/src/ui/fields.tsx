import "./fields.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

interface SliderProps {
  label: string;
  value: number;
  least?: number;
  most?: number;
  step?: number;
  /** Words for the value, to show beside the slider. */
  format?: (value: number) => string;
  /** Called when the slider is let go. */
  onChange: (value: number) => void;
}

export function Slider(props: SliderProps) {
  const { label, value, least = 0, most = 1, step = 0.05, format, onChange } = props;
  const shown = useSignal(value);
  useLayoutEffect(() => {
    shown.value = value;
  }, [value]);
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        min={least}
        max={most}
        step={step}
        value={shown.value}
        aria-valuetext={format?.(shown.value)}
        onInput={({ currentTarget }) => {
          shown.value = currentTarget.valueAsNumber;
        }}
        onChange={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      {format && <small aria-hidden="true">{format(shown.value)}</small>}
    </label>
  );
}

export function Switch(props: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        role="switch"
        checked={props.isOn}
        aria-checked={props.isOn}
        onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}
