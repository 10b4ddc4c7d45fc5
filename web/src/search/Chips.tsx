import type { ComponentChildren } from "preact";
import { Marks } from "../canvas/Marks";
import { PaletteDisc } from "../colour/ColourSearch";
import { inWords } from "../colour/palette";
import { isBlank } from "../drawing/model";
import { ExampleThumb } from "../regions/ExampleThumb";
import { drawing, openCanvas } from "../state/drawing";
import { go, route } from "../state/route";
import { IconButton } from "../ui/IconButton";
import { uploading } from "./uploads";

export function Chips() {
  const { filters, examples, palette } = route.value;
  return (
    <>
      {examples.map((example) => (
        <Chip
          key={example.id}
          name="this example"
          onRemove={() => go({ examples: examples.filter((other) => other !== example) })}
        >
          <ExampleThumb example={example} />
          Like this
        </Chip>
      ))}
      {!isBlank(drawing.value) && (
        <Chip name="the drawing" onRemove={() => go({ drawing: null })}>
          <button type="button" aria-label="Edit the drawing" onClick={openCanvas}>
            <svg
              class="emblem drawn"
              viewBox={`0 0 ${drawing.value.size.join(" ")}`}
              preserveAspectRatio="xMidYMid slice"
              aria-hidden="true"
            >
              <Marks drawing={drawing.value} />
            </svg>
            <span>Drawing</span>
          </button>
        </Chip>
      )}
      {Object.keys(palette).length > 0 && (
        <Chip name="the colours" onRemove={() => go({ palette: {} })}>
          <button type="button" popovertarget="colour-search">
            <PaletteDisc palette={palette} />
            <span class="clipped">{inWords(palette)}</span>
          </button>
        </Chip>
      )}
      {uploading.isRunning.value && (
        <Chip name="the upload" onRemove={() => uploading.cancel()}>
          Reading the picture…
        </Chip>
      )}
      {filters.map((filter) => (
        <Chip
          key={filter}
          name={inPlainWords(filter)}
          onRemove={() => go({ filters: filters.filter((other) => other !== filter) })}
        >
          <span class="clipped" title={filter}>
            {inPlainWords(filter)}
          </span>
        </Chip>
      ))}
    </>
  );
}

function Chip(props: { name: string; onRemove: () => void; children: ComponentChildren }) {
  return (
    <span class="chip">
      {props.children}
      <IconButton icon="close" label={`Remove ${props.name}`} onClick={props.onRemove} />
    </span>
  );
}

/** A lone condition loses its punctuation. Anything more is shown as it was typed. */
const inPlainWords = (filter: string): string =>
  filter.replace(/^(\w+):=?(?:"([^"\\]*)"|([^\s"]+))$/, "$1: $2$3");
