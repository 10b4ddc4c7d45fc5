import "./search.css";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import { drawnParts } from "../state/drawing";
import { kindsIn } from "../state/query";
import { go, HOME, route } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { Chips } from "./Chips";
import { FilterFault } from "./FilterFault";
import { FilterHelp } from "./FilterHelp";
import { searchByPictures, uploading } from "./uploads";

/** One box for words, filters and pictures. Words stay as text; the rest become chips. */
export function SearchBox() {
  const { words, filters } = route.value;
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
      if (event.key !== "/" || document.querySelector("input:focus, dialog[open]")) return;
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
      go({ words, filters: [...route.value.filters, where].filter(Boolean) });
    });
  }

  function clear() {
    draft.value = "";
    uploading.cancel();
    go(HOME);
    input.current?.focus();
  }

  const hasChips = filters.length + kindsIn(route.value, drawnParts.value).length > 0;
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
        </div>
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
    </search>
  );
}
