interface Props {
  label: string;
  value?: string;
  /** Pairs of a value and its words. */
  options: string[][];
  onChange: (value: string) => void;
}

export function Choice({ label, value = "", options, onChange }: Props) {
  return (
    <label class="import-choice">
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
