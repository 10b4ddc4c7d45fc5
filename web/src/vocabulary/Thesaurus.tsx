import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import type { Schemas } from "../api/types";
import { FileButton } from "../ui/fields";
import { counted, listed, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure, Note } from "../ui/messages";
import { vocabularyApi } from "./requests";

const LINKS_SHOWN = 3;
const FORMATS = { turtle: "Turtle", xml: "RDF/XML" };

/** The way in and out, as SKOS. */
export function Thesaurus({ hasTerms, onChanged }: { hasTerms: boolean; onChanged: () => void }) {
  const [language, setLanguage] = useState(navigator.language.split("-")[0] ?? "en");
  const [report, setReport] = useState<Schemas["VocabularyReport"] | null>(null);
  const importing = useTask();

  function take(file: File) {
    setReport(null);
    importing.run(async (signal) => {
      setReport(await vocabularyApi.importSkos(file, language, signal));
      onChanged();
    });
  }

  const dropped = report?.dropped_links ?? [];
  const notKept = Object.entries(report?.not_kept ?? {}).map(
    ([name, n]) => `${name} (${number(n)})`,
  );
  return (
    <div class="thesaurus">
      <FileButton
        class="button outlined"
        accept=".ttl,.rdf,.xml,.nt,.skos,.owl"
        disabled={importing.isRunning.value}
        onChoose={take}
      >
        <Icon name="open" />
        {importing.isRunning.value ? "Importing…" : "Import SKOS"}
      </FileButton>
      <label title="The code of the language in which the terms are named, such as en or de">
        Language
        <input
          class="field"
          value={language}
          onInput={({ currentTarget }) => setLanguage(currentTarget.value)}
        />
      </label>
      {hasTerms &&
        Object.entries(FORMATS).map(([format, label]) => (
          <a
            key={format}
            class="button outlined"
            href={`/api/vocabulary/skos?format=${format}`}
            download
          >
            <Icon name="download" />
            {label}
          </a>
        ))}
      {report && (
        <p role="status">
          {listed(
            `${counted(report.added, "term")} added`,
            report.updated && `${number(report.updated)} updated`,
            report.unchanged && `${number(report.unchanged)} unchanged`,
            report.kept && `${number(report.kept)} kept as edited here`,
          )}
        </p>
      )}
      {dropped.length > 0 && (
        <Note>
          {counted(dropped.length, "link")} left out: {dropped.slice(0, LINKS_SHOWN).join("; ")}
          {dropped.length > LINKS_SHOWN && "; …"}
        </Note>
      )}
      {notKept.length > 0 && (
        <Note>Not kept, since terms have no place for them: {notKept.join(", ")}</Note>
      )}
      <Failure of={importing} />
    </div>
  );
}
