import "./video.css";
import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { address } from "../api/client";
import { Chip } from "../search/Chip";
import { found, search } from "../state/results";
import { go, route } from "../state/route";
import { Switch } from "../ui/fields";
import { number } from "../ui/format";
import { Popover } from "../ui/Popover";
import { USUAL_SECONDS } from "./sequel";

const PANEL = "sequence";
const MOST_SECONDS = 86_400;

let hasSeenShots = false;
/** Someone with only photos has no use for sequences. */
const holdsVideo = computed(() => {
  const hits = found.value?.hits ?? [];
  hasSeenShots ||= hits.some(({ kind }) => kind === "shot");
  return hasSeenShots;
});

export function SequenceButton() {
  if (!route.value.sequel && !(holdsVideo.value && search.value.query)) return null;
  return (
    <Popover id={PANEL} icon="sequence" label="Then" title="And then, in the same video">
      <SequenceForm />
    </Popover>
  );
}

function SequenceForm() {
  const { sequel, focus } = route.value;
  const [draft, setDraft] = useState(sequel ?? { words: "", like: null, within: USUAL_SECONDS });
  const example = draft.like ?? focus;
  function submit(event: Event) {
    event.preventDefault();
    go({ sequel: draft });
    document.getElementById(PANEL)?.hidePopover();
  }
  return (
    <form class="sequence" onSubmit={submit}>
      <p class="muted">Find what you are searching for, followed by something else.</p>
      <label>
        What comes next
        <input
          class="field"
          placeholder="Such as: a crowd cheering"
          required={draft.like === null}
          value={draft.words}
          onInput={({ currentTarget }) => setDraft({ ...draft, words: currentTarget.value })}
        />
      </label>
      {example !== null && (
        <div class="sequence-example">
          <Switch
            label="It looks like this"
            isOn={draft.like !== null}
            onChange={(isOn) => setDraft({ ...draft, like: isOn ? example : null })}
          />
          <img src={address.preview({ id: example })} alt="The example" />
        </div>
      )}
      <label>
        Within how many seconds
        <input
          class="field"
          type="number"
          required
          min={0}
          max={MOST_SECONDS}
          step="any"
          defaultValue={draft.within}
          onInput={({ currentTarget }) =>
            setDraft({ ...draft, within: currentTarget.valueAsNumber })
          }
        />
      </label>
      <button type="submit" class="button primary">
        Find the sequence
      </button>
    </form>
  );
}

export function SequenceChip() {
  const { sequel } = route.value;
  if (!sequel) return null;
  return (
    <Chip name="what comes next" onRemove={() => go({ sequel: null })}>
      <button type="button" popovertarget={PANEL}>
        {sequel.like !== null && (
          <img class="emblem" src={address.preview({ id: sequel.like })} alt="" />
        )}
        <span class="clipped">
          Then {sequel.words || "this"}, within {number(sequel.within, 1)} s
        </span>
      </button>
    </Chip>
  );
}
