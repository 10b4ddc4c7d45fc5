import "./colour.css";
import { capitalised } from "../ui/format";
import { NAMED } from "./palette";

interface Props {
  isChosen: (colour: string) => boolean;
  /** Where the system's colour picker starts. */
  custom: string;
  onChoose: (colour: string) => void;
}

export function Swatches({ isChosen, custom, onChoose }: Props) {
  const isCustom = !(custom in NAMED) && isChosen(custom);
  return (
    <fieldset class="swatches" aria-label="Colours">
      {Object.entries(NAMED).map(([colour, name]) => (
        <button
          key={colour}
          type="button"
          class="swatch"
          aria-label={capitalised(name)}
          aria-pressed={isChosen(colour)}
          title={capitalised(name)}
          style={{ background: colour }}
          onClick={() => onChoose(colour)}
        />
      ))}
      <input
        type="color"
        class={`swatch ${isCustom ? "chosen" : ""}`}
        aria-label="Another colour"
        title="Another colour"
        value={custom}
        style={isCustom ? { background: custom } : undefined}
        onChange={({ currentTarget }) => onChoose(currentTarget.value)}
      />
    </fieldset>
  );
}
