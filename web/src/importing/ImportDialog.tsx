import "./importing.css";
import { useEffect, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { refresh } from "../state/results";
import { Choice } from "../ui/fields";
import { bytes, counted, listed, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Failure, Note } from "../ui/messages";
import { closeSheet, openSheet } from "../ui/overlays";
import { Columns } from "./Columns";
import { Findings } from "./Findings";
import { type Choices, type Imported, sendCatalogue, undo } from "./requests";

const ENCODINGS = {
  "": "Automatic",
  cp1252: "Western European (Windows)",
  mac_roman: "Western European (Mac)",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp932: "Japanese",
  gb18030: "Chinese",
};

export function importCatalogue(file: File): void {
  openSheet(<ImportDialog file={file} onClose={closeSheet} />);
}

/** A dry run that follows the user's choices, and then the import itself. */
function ImportDialog({ file, onClose }: { file: File; onClose: () => void }) {
  const [choices, setChoices] = useState<Choices>({ fields: {} });
  const [tried, setTried] = useState<{ choices: Choices; result: Imported } | null>(null);
  const [change, setChange] = useState<number | null>(null);
  const [outcome, setOutcome] = useState<string | null>(null);
  const [trying, working] = [useTask(), useTask()];
  const choose = (changes: Partial<Choices>) => setChoices((old) => ({ ...old, ...changes }));

  useEffect(() => {
    trying.run(async (signal) =>
      setTried({ choices, result: await sendCatalogue(file, choices, true, signal) }),
    );
  }, [file, choices]);

  const start = () =>
    working.run(async () => {
      // Closing the dialog does not stop the server, so the results are refreshed even then.
      const result = await sendCatalogue(file, choices, false);
      setTried({ choices, result });
      setChange(result.report.change ?? null);
      setOutcome("Imported.");
      refresh();
    });

  const takeBack = (id: number) =>
    working.run(async (signal) => {
      const { kept } = await undo(id, signal);
      setChange(null);
      setOutcome(
        kept.length ? "Undone, except for what was changed since." : "The import is undone.",
      );
      refresh();
    });

  const report = tried?.result.report;
  const isBusy = trying.isRunning.value || working.isRunning.value;
  const hasNews = report && report.added + report.updated + report.withdrawn > 0;
  const doubtsEncoding = [trying.error.value?.message, ...(report?.notices ?? [])].some((text) =>
    text?.includes("encoding"),
  );
  return (
    <Sheet label="Import a catalogue" class="importing" onClose={onClose}>
      <div class="import-body" aria-busy={isBusy}>
        <p class="muted">
          {listed(file.name, bytes(file.size), report && counted(report.records, "record"))}
        </p>
        {report && (!outcome || change) && <Figures report={report} />}
        <fieldset hidden={outcome !== null} disabled={working.isRunning.value}>
          {report?.notices.map((notice) => (
            <Note key={notice}>{notice}</Note>
          ))}
          {(doubtsEncoding || choices.encoding) && (
            <Choice
              label="Encoding"
              value={choices.encoding}
              options={Object.entries(ENCODINGS)}
              onChange={(encoding) => choose({ encoding })}
            />
          )}
          {report && report.sheets.length > 1 && (
            <Choice
              label="Sheet"
              value={choices.sheet}
              options={[["", "Automatic"], ...report.sheets.map((name) => [name, name])]}
              onChange={(sheet) => choose({ sheet, fields: {}, match: undefined })}
            />
          )}
          {tried && <Findings result={tried.result} choices={choices} onChange={choose} />}
          {report && report.columns.length > 0 && (
            <Columns columns={report.columns} choices={choices} onChange={choose} />
          )}
        </fieldset>
      </div>
      <footer>
        <Failure of={trying} />
        <Failure of={working} />
        <p role="status" class={outcome ? "import-outcome" : "muted"}>
          {isBusy ? (
            <progress aria-label={trying.isRunning.value ? "Reading the file" : "Working"} />
          ) : outcome ? (
            <>
              <Icon name="check" />
              {outcome}
            </>
          ) : hasNews || !report ? (
            "Nothing has been changed yet."
          ) : (
            "The library has all of this already."
          )}
        </p>
        {change && (
          <button type="button" class="button" disabled={isBusy} onClick={() => takeBack(change)}>
            <Icon name="undo" />
            Undo
          </button>
        )}
        <button
          type="button"
          class="button primary"
          disabled={!outcome && (isBusy || !hasNews || tried?.choices !== choices)}
          onClick={outcome ? onClose : start}
        >
          {outcome ? "Done" : "Import"}
        </button>
      </footer>
    </Sheet>
  );
}

function Figures({ report }: { report: Imported["report"] }) {
  const figures: [string, number, boolean?][] = [
    ["Files matched", report.matched, true],
    ["Kept as units", report.units],
    ["New records", report.added, true],
    ["Updated", report.updated],
    ["Unchanged", report.unchanged],
    ["Withdrawn", report.withdrawn],
  ];
  return (
    <dl class="import-figures">
      {figures
        .filter(([, count, always]) => count || always)
        .map(([label, count]) => (
          <div key={label}>
            <dt class="muted">{label}</dt>
            <dd>{number(count)}</dd>
          </div>
        ))}
    </dl>
  );
}
