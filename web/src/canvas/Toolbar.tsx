import { Swatches } from "../colour/Swatches";
import { Slider } from "../ui/fields";
import { CommandButton } from "./CommandButton";
import { ON_SELECTION, taking } from "./commands";
import { colour, TOOLS, type Tool, takeColour, tool, widths } from "./tools";

export function Toolbar() {
  const held = tool.value;
  const isPainting = held === "brush" || held === "fill";
  return (
    <>
      <fieldset class="tools" aria-label="Tools">
        {(Object.keys(TOOLS) as Tool[]).map((name) => (
          <CommandButton
            key={name}
            command={taking(name)}
            isPressed={name === held}
            caption={TOOLS[name].label.split(" ")[0]}
          />
        ))}
      </fieldset>
      <Swatches
        isChosen={(other) => isPainting && other === colour.value}
        custom={colour.value}
        onChoose={takeColour}
      />
      <div class="tool-options">
        <p class="muted" aria-live="polite">
          <strong>{TOOLS[held].label}</strong> <span>{TOOLS[held].hint}</span>
        </p>
        {(held === "brush" || held === "eraser") && (
          <Slider
            label="Width"
            least={8}
            most={160}
            step={8}
            value={widths[held].value}
            onChange={(width) => {
              widths[held].value = width;
            }}
          />
        )}
        {held === "select" && (
          <fieldset aria-label="Selection">
            {ON_SELECTION.map((command) => (
              <CommandButton key={command.label} command={command} />
            ))}
          </fieldset>
        )}
      </div>
    </>
  );
}
