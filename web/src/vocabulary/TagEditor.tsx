import { useState } from "preact/hooks";
import { Tag } from "../ui/Tag";
import { TermInput } from "./TermInput";

interface Props {
  label: string;
  prompt: string;
  initial: string[];
  termsOnly?: boolean;
  /** With what is still being typed, so that saving loses nothing. */
  onChange: (tags: string[]) => void;
  onPick?: (name: string, term: number | null) => void;
}

export function TagEditor({ label, prompt, initial, termsOnly, onChange, onPick }: Props) {
  const [tags, setTags] = useState(initial);
  const [typed, setTyped] = useState("");
  function change(chosen: string[], text: string) {
    setTags([...new Set(chosen)]);
    setTyped(text);
    onChange(text.trim() ? [...chosen, text.trim()] : chosen);
  }
  const remove = (tag: string) =>
    change(
      tags.filter((other) => other !== tag),
      typed,
    );
  return (
    <fieldset class="tag-editor">
      <legend>{label}</legend>
      {tags.length > 0 && (
        <ul>
          {tags.map((tag) => (
            <li key={tag}>
              <Tag removal={`Remove ${tag}`} onRemove={() => remove(tag)}>
                {tag}
              </Tag>
            </li>
          ))}
        </ul>
      )}
      <TermInput
        label={prompt}
        value={typed}
        termsOnly={termsOnly}
        onInput={(text) => change(tags, text)}
        onPick={(name, term) => {
          onPick?.(name, term);
          change([...tags, name], "");
        }}
      />
    </fieldset>
  );
}
