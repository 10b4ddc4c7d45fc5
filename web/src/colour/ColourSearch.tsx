import { go, route } from "../state/route";
import { Slider } from "../ui/fields";
import { capitalised } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { colourName, type Palette, toggled } from "./palette";
import { Swatches } from "./Swatches";

export function ColourSearch() {
  const { palette } = route.value;
  const colours = Object.keys(palette);
  // Choosing a palette is one step of the browser's history, however many colours it has.
  const set = (next: Palette) => go({ palette: next }, { replace: colours.length > 0 });
  return (
    <>
      <p class="muted">
        Choose the colour that most of the picture has, or several with their shares.
      </p>
      <Swatches
        isChosen={(colour) => colour in palette}
        custom={colours.at(-1) ?? "#808080"}
        onChoose={(colour) => set(toggled(palette, colour))}
      />
      {Object.entries(palette).map(([colour, share]) => (
        <div key={colour} class="share">
          <span class="swatch" style={{ background: colour }} />
          <Slider
            label={capitalised(colourName(colour))}
            least={5}
            most={100}
            step={5}
            value={share}
            format={(value) => `${value}%`}
            onChange={(value) => set({ ...palette, [colour]: value })}
          />
          <IconButton
            icon="close"
            label={`Remove ${colourName(colour)}`}
            onClick={() => set(toggled(palette, colour))}
          />
        </div>
      ))}
    </>
  );
}

/** A disc with a slice for each colour. */
export function PaletteDisc({ palette }: { palette: Palette }) {
  const whole = Object.values(palette).reduce((sum, share) => sum + share);
  let end = 0;
  const slices = Object.entries(palette).map(([colour, share]) => {
    end += share / whole;
    return `${colour} 0 ${end}turn`;
  });
  return <span class="emblem swatch" style={{ background: `conic-gradient(${slices})` }} />;
}
