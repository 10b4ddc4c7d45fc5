import "./search.css";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import { hasMarks, MarksPanel } from "../feedback/MarksChip";
import { settled } from "../feedback/marking";
import { drawnParts } from "../state/drawing";
import { NO_MARKS } from "../state/marks";
import { kindsIn } from "../state/query";
import { go, HOME, type Route, route } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { SequenceChip } from "../video/Sequence";
import { VIEWS } from "../views";
import { WeightButton } from "./Chip";
import { Chips } from "./Chips";
import { FilterFault } from "./FilterFault";
import { FilterHelp } from "./FilterHelp";
import { searchByPictures, uploading } from "./uploads";

/** One box for words, filters and pictures. Words stay as text; the rest become chips. */
export function SearchBox() {
  const { words, unwanted, filters, weights } = route.value;
  const draft = useSignal(words);
  const typed = useSignal({ words: "", where: "" });
  const submitting = useTask();
  const input = useRef<HTMLInputElement>(null);
  const chooser = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    draft.value = words;
    document.title = words ? `${words} – Findsight` : "Findsight";
  }, [words]);
  useLayoutEffect(() => submitting.cancel(), [route.value]);

  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent) {
      if (event.key !== "/" || document.querySelector("input:focus, textarea:focus, dialog[open]"))
        return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  function submit(line: string) {
    draft.value = line;
    uploading.error.value = null;
    submitting.run(async (signal) => {
      typed.value = await api.split(line, signal);
      const { words, where } = typed.value;
      // A faulty filter must stay in the box, where it can be corrected.
      if (where) await api.search({ where, k: 0 }, signal);
      draft.value = words;
      const filters = [...route.value.filters, where].filter(Boolean);
      go({ ...changeFor(words), filters });
    });
  }

  function clear() {
    draft.value = "";
    uploading.cancel();
    go(HOME);
    input.current?.focus();
  }

  const hasOtherParts = Boolean(
    unwanted || route.value.saved || kindsIn(route.value, drawnParts.value).length,
  );
  const hasChips = hasOtherParts || filters.length > 0 || hasMarks() || route.value.sequel;
  const error = submitting.error.value;
  return (
    <search class="search">
      <form
        class="search-box"
        onSubmit={(event) => {
          event.preventDefault();
          submit(draft.value);
        }}
      >
        <Icon name="search" />
        <div class="search-parts">
          <Chips />
          <input
            ref={input}
            type="search"
            aria-label="Search"
            aria-invalid={error !== null}
            placeholder={hasChips ? "Add words" : "Describe a picture"}
            autocomplete="off"
            autocapitalize="off"
            value={draft.value}
            onInput={(event) => {
              draft.value = event.currentTarget.value;
            }}
          />
          <SequenceChip />
        </div>
        {words && (hasOtherParts || "words" in weights) && (
          <WeightButton name="the words" part="words" />
        )}
        {(hasChips || words || draft.value) && (
          <IconButton icon="close" label="Clear the search" onClick={clear} />
        )}
        <IconButton
          icon="picture"
          label="Search by picture"
          onClick={() => chooser.current?.click()}
        />
        <FilterHelp />
      </form>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          searchByPictures(currentTarget.files);
          currentTarget.value = "";
        }}
      />
      {error?.position == null ? (
        <Failure of={submitting} />
      ) : (
        <FilterFault
          where={typed.value.where}
          error={error}
          onCorrect={(where) => submit(`${typed.value.words} ${where}`)}
        />
      )}
      <Failure of={uploading} />
      <MarksPanel />
    </search>
  );
}

/** Marks and the focus outlast a rewording, but not a search for something else. */
function changeFor(words: string): Partial<Route> {
  const { words: former, weights, show } = route.value;
  const wordsOf = (text: string) => text.toLowerCase().match(/\S{3,}|^\S+$/g) ?? ([] as string[]);
  const isNewSubject =
    former && words && !wordsOf(words).some((word) => wordsOf(former).includes(word));
  const { words: _, ...otherWeights } = weights;
  return {
    words,
    ...(isNewSubject ? { ...NO_MARKS, focus: null } : settled(route.value)),
    ...((isNewSubject || !words) && { weights: otherWeights }),
    ...(words && VIEWS[show].isTool && { show: "grid", at: "" }),
  };
}
