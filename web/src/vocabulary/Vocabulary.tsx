import type { ComponentProps } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { refresh } from "../state/results";
import { Confirm } from "../ui/Confirm";
import { Fold } from "../ui/Fold";
import { Switch } from "../ui/fields";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { type VocabularyStatus, vocabularyApi } from "./requests";
import { TermForm } from "./TermForm";
import { TermInput } from "./TermInput";
import { TermTree } from "./TermTree";
import { Thesaurus } from "./Thesaurus";
import { useTermTree, vocabularyChanges } from "./tree";

const BLANK = { name: "", broader: {}, synonyms: [], note: "" };

/** A search for a term may now find other pictures. */
function noteChange(): void {
  vocabularyChanges.value++;
  refresh();
}

/** The part of the library's settings in which the terms are kept. */
export function Vocabulary() {
  const [status, setStatus] = useState<VocabularyStatus | null>(null);
  const [isClearing, setClearing] = useState(false);
  const [loading, closing] = [useTask(), useTask()];
  useEffect(() => {
    loading.run(async (signal) => setStatus(await vocabularyApi.status(signal)));
  }, [vocabularyChanges.value]);

  function setClosed(closed: boolean) {
    setStatus(status && { ...status, closed });
    closing.run((signal) =>
      vocabularyApi
        .setClosed(closed, signal)
        .then(() => {})
        .finally(noteChange),
    );
  }

  const count = status?.terms ?? 0;
  return (
    <section class="vocabulary">
      <Fold title={<h3>Vocabulary of tags</h3>} aside={count > 0 && counted(count, "term")}>
        <p class="muted">
          A search for a term also finds its synonyms and narrower terms.
          {!count && " Add a first term, or import a thesaurus."}
        </p>
        <Terms />
        <Thesaurus hasTerms={count > 0} onChanged={noteChange} />
        {status && count > 0 && (
          <footer>
            <Switch
              label="Allow only these terms as tags"
              isOn={status.closed}
              onChange={setClosed}
            />
            <button type="button" class="link" onClick={() => setClearing(true)}>
              Remove all
            </button>
          </footer>
        )}
        {isClearing && (
          <Confirm
            verb="Remove all terms"
            work={(signal) => vocabularyApi.clear(signal).then(noteChange)}
            onClose={() => setClearing(false)}
          >
            Pictures keep their tags.
          </Confirm>
        )}
        <Failure of={loading} />
        <Failure of={closing} />
      </Fold>
    </section>
  );
}

function Terms() {
  const tree = useTermTree(false);
  const [typed, setTyped] = useState("");
  const [term, setTerm] = useState<ComponentProps<typeof TermForm>["term"] | null>(null);
  const finding = useTask();

  function open(name: string, id: number | null) {
    setTyped("");
    if (id === null) setTerm({ ...BLANK, name });
    else finding.run(async (signal) => setTerm(await vocabularyApi.term(id, signal)));
  }

  return (
    <div class="terms">
      <div class="term-finder">
        <TermInput label="Find a term" value={typed} termsOnly onInput={setTyped} onPick={open} />
        <button type="button" class="button outlined" onClick={() => open(typed, null)}>
          <Icon name="plus" />
          Add a term
        </button>
        <Failure of={finding} />
      </div>
      {tree.rows.length > 0 && (
        <TermTree tree={tree} isChosen={({ id }) => id === term?.id} onChoose={setTerm} />
      )}
      {term && (
        <TermForm
          key={JSON.stringify(term)}
          term={term}
          onAddBelow={() => setTerm({ ...BLANK, broader: { [term.id ?? 0]: term.name } })}
          onChanged={() => {
            setTerm(null);
            noteChange();
          }}
          onClose={() => setTerm(null)}
        />
      )}
    </div>
  );
}
