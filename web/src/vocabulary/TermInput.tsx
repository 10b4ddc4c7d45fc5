import "./vocabulary.css";
import { useEffect, useId, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { listed } from "../ui/format";
import { type TagSuggestion, vocabularyApi } from "./requests";

interface Props {
  label: string;
  value: string;
  /** Leaves out the tags that are in use but not in the vocabulary. */
  termsOnly?: boolean;
  onInput: (typed: string) => void;
  /** A suggestion, or with Enter and none chosen, what was typed. */
  onPick: (name: string, term: number | null) => void;
}

/** A box that suggests terms as one types. */
export function TermInput({ label, value, termsOnly, onInput, onPick }: Props) {
  const [found, setFound] = useState<TagSuggestion[]>([]);
  const [active, setActive] = useState(-1);
  const [asking, id] = [useTask(), useId()];
  function hide() {
    asking.cancel();
    setFound([]);
    setActive(-1);
  }
  useEffect(() => {
    if (!value.trim()) return hide();
    asking.run(async (signal) => {
      const all = await vocabularyApi.suggest(value, signal);
      setFound(all.filter(({ term }) => term !== null || !termsOnly));
      setActive(-1);
    });
  }, [value]);

  function pick(suggestion?: TagSuggestion) {
    hide();
    onPick(suggestion?.name ?? value.trim(), suggestion?.term ?? null);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && found.length)
      setActive((Math.max(active, -step) + step + found.length) % found.length);
    else if (event.key === "Enter" && value.trim())
      pick(found[active] ?? (termsOnly ? found[0] : undefined));
    else if (event.key === "Escape" && found.length) hide();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div class="term-input">
      <input
        class="field"
        role="combobox"
        placeholder={label}
        autocomplete="off"
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={id}
        aria-expanded={found.length > 0}
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={hide}
      />
      <div id={id} role="listbox" aria-label="Suggestions" hidden={!found.length}>
        {found.map((suggestion, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the box takes the keys
          <div
            key={suggestion.term ?? suggestion.name}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()} // so that the box keeps the focus
            onClick={() => pick(suggestion)}
          >
            {suggestion.name} <small class="muted">{hintOf(suggestion)}</small>
          </div>
        ))}
      </div>
    </div>
  );
}

const hintOf = ({ synonym, broader }: TagSuggestion) =>
  listed(synonym && `for “${synonym}”`, broader.length && `in ${broader.join(", ")}`);
