import "./fields.css";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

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

interface ChoiceProps {
  label: string;
  value?: string;
  /** Pairs of a value and its words. */
  options: string[][];
  onChange: (value: string) => void;
}

export function Choice({ label, value = "", options, onChange }: ChoiceProps) {
  return (
    <label class="labelled-choice">
      <span>{label}</span>
      <select class="field" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, words]) => (
          <option key={option} value={option}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

/** What an input whose `list` is `id` offers. */
export function Suggestions({ id, values }: { id: string; values: string[] }) {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

interface FileProps {
  class?: string;
  accept?: string;
  disabled?: boolean;
  onChoose: (file: File) => void;
  children: ComponentChildren;
}

export function FileButton({ accept, onChoose, ...button }: FileProps) {
  const chooser = useRef<HTMLInputElement>(null);
  function take(input: HTMLInputElement) {
    const file = input.files?.[0];
    input.value = ""; // so that the same file, once corrected, can be chosen again
    if (file) onChoose(file);
  }
  return (
    <>
      <input
        ref={chooser}
        type="file"
        hidden
        accept={accept}
        onChange={({ currentTarget }) => take(currentTarget)}
      />
      <button type="button" onClick={() => chooser.current?.click()} {...button} />
    </>
  );
}

/** The end of a form's footer. */
export function CancelAndSave({ onCancel }: { onCancel: () => void }) {
  return (
    <>
      <button type="button" class="button" onClick={onCancel}>
        Cancel
      </button>
      <button type="submit" class="button primary">
        Save
      </button>
    </>
  );
}
