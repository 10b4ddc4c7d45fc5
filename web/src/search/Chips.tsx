import { shortened } from "../browsing/filters";
import { Marks } from "../canvas/Marks";
import { SavedChip } from "../collecting/SavedSearches";
import { PaletteDisc } from "../colour/ColourSearch";
import { inWords } from "../colour/palette";
import { isBlank } from "../drawing/model";
import { MarksChip } from "../feedback/MarksChip";
import { areaInWords } from "../places/areas";
import { ExampleThumb, wordsFor } from "../regions/ExampleThumb";
import { drawing, openCanvas } from "../state/drawing";
import { keyOfExample, weightOf } from "../state/query";
import { go, route } from "../state/route";
import { Chip, PartChip } from "./Chip";
import { uploading } from "./uploads";

export function Chips() {
  const { filters, examples, palette, unwanted } = route.value;
  return (
    <>
      <SavedChip />
      {examples.map((example) => (
        <PartChip
          key={example.id}
          name="this example"
          part={keyOfExample(example)}
          without={{ examples: examples.filter((other) => other !== example) }}
        >
          <ExampleThumb example={example} />
          {wordsFor(example, weightOf(route.value, keyOfExample(example)) < 0)}
          {inSoundOrMotion()}
        </PartChip>
      ))}
      {!isBlank(drawing.value) && (
        <PartChip name="the drawing" part="drawing" without={{ drawing: null }}>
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
        </PartChip>
      )}
      {Object.keys(palette).length > 0 && (
        <PartChip name="the colours" part="colours" without={{ palette: {} }}>
          <button type="button" popovertarget="colour-search">
            <PaletteDisc palette={palette} />
            <span class="clipped">{inWords(palette)}</span>
          </button>
        </PartChip>
      )}
      {unwanted && (
        <PartChip name="the unwanted words" part="unwanted" without={{ unwanted: "" }}>
          <span class="clipped">Not {unwanted}</span>
        </PartChip>
      )}
      {uploading.isRunning.value && (
        <Chip name="the upload" onRemove={() => uploading.cancel()}>
          Reading the file…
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
      <MarksChip />
    </>
  );
}

/** The picture on an example's chip would mislead where its looks do not count. */
function inSoundOrMotion(): string | undefined {
  const using = Object.entries(route.value.matching.using.example ?? {});
  const [name, ...others] = using.filter(([, { weight }]) => weight).map(([name]) => name);
  return !others.length && (name === "sound" || name === "motion") ? ` in ${name}` : undefined;
}

/** A lone condition loses its punctuation. Anything more is shown as it was typed. */
const inPlainWords = (filter: string): string =>
  areaInWords(filter) ??
  shortened(filter).replace(/^(\w+):=?(?:"([^"\\]*)"|([^\s"]+))$/, "$1: $2$3");
