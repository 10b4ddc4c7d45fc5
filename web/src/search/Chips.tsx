import type { ComponentChildren } from "preact";
import { address } from "../api/client";
import { go, route } from "../state/route";
import { IconButton } from "../ui/IconButton";
import { uploading } from "./uploads";

export function Chips() {
  const { filters, examples } = route.value;
  return (
    <>
      {examples.map((example) => (
        <Chip
          key={example.id}
          name="this example"
          onRemove={() => go({ examples: examples.filter((other) => other !== example) })}
        >
          <img
            src={example.type === "item" ? address.preview(example) : address.upload(example.id)}
            alt=""
          />
          Like this
        </Chip>
      ))}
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
