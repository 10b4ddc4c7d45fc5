import "./keeping.css";
import { useState } from "preact/hooks";
import { ApiError } from "../api/client";
import { useTask } from "../api/task";
import { GOOD_SCORE, isScored } from "../state/query";
import { remembered } from "../state/remembered";
import { Fold } from "../ui/Fold";
import { download } from "../ui/files";
import { counted, number, sentence } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure, Note } from "../ui/messages";
import { closeSheet } from "../ui/overlays";
import { type Chosen, type ExportReport, exportApi, type Format } from "./requests";

const POLL_MS = 500;
const SKIPPED_SHOWN = 5;
const AMOUNTS = [20, 100, 1000];
const FORMATS: Record<Format, [name: string, meaning: string]> = {
  zip: ["Originals", "The files themselves, in a ZIP"],
  pdf: ["Contact sheet", "A PDF with twenty captioned pictures to a page"],
  xlsx: ["Excel", "A row for each picture, with all its fields"],
  csv: ["CSV", "The same table, for any program"],
  json: ["JSON", "The same fields, for scripts"],
  clips: ["Clips", "Each shot as an MP4 with its sound, in a ZIP"],
  edl: ["Edit list", "The shots in their order, as a CMX 3600 EDL for a video editor"],
  trec: ["TREC run", "The ranking, for evaluation tools"],
  ead: ["EAD", "A finding aid, with the hierarchy of description"],
  dc: ["Dublin Core", "A record for each unit and file, for repositories"],
  xmp: ["XMP sidecars", "For Lightroom, digiKam and darktable, in a ZIP"],
  jsonl: ["JSON Lines", "Every description, to import again without loss"],
  mpeg7: ["MPEG-7", "Collections, files and the shots of videos"],
  didl: ["MPEG-21 DIDL", "Nested items with their files"],
};
const ALL = Object.keys(FORMATS) as Format[];
const FOR_PICTURES: Format[] = ["zip", "pdf", "xlsx", "csv"];
const FOR_CATALOGUE: Format[] = ["xlsx", "csv", "ead", "dc"];
const STANDARDS: Format[] = ["ead", "dc", "xmp", "jsonl", "mpeg7", "didl"];

const ofPictures = remembered<Format>("export format", "zip");
const ofCatalogue = remembered<Format>("catalogue export format", "ead");

type Choice = typeof ofPictures;

interface Props {
  chosen: Chosen;
  title?: string;
  /** What is chosen is the catalogue or a unit of it, which `title` names. */
  isCatalogue?: boolean;
}

export function Export({ chosen, title, isCatalogue }: Props) {
  const format = isCatalogue ? ofCatalogue : ofPictures;
  const [k, setK] = useState<number>();
  const [report, setReport] = useState<ExportReport | null>(null);
  const exporting = useTask();

  function start(event: Event) {
    event.preventDefault();
    setReport(null);
    exporting.run(async (signal) => {
      const searched = "search" in chosen ? chosen : null;
      // A TREC run would otherwise go on past the good matches.
      const good = searched && !k && { search: { min_score: GOOD_SCORE, ...searched.search } };
      const body = { ...chosen, ...good, format: format.value, k, title };
      const { id, filename, items } = await exportApi.prepare(body, signal);
      if (!items) throw new ApiError("there are no good matches; ask for the best few instead");
      download(exportApi.address(id), filename);
      for (let latest: ExportReport | null = null; !latest?.finished; setReport(latest)) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        latest = await exportApi.report(id, signal);
      }
    });
  }

  const usual = isCatalogue ? FOR_CATALOGUE : FOR_PICTURES;
  const standards = STANDARDS.filter((value) => !usual.includes(value));
  const others = ALL.filter((value) => !usual.includes(value) && !standards.includes(value));
  const what = "ids" in chosen ? counted(chosen.ids.length, "picture") : "the results";
  return (
    <Sheet label={`Export ${isCatalogue ? title : what}`} class="keeping" onClose={closeSheet}>
      <form class="export" onSubmit={start}>
        <fieldset aria-label="Format">
          {usual.map((value) => (
            <FormatChoice key={value} value={value} format={format} />
          ))}
          <Folded
            label={isCatalogue ? "More standards" : "Catalogue standards"}
            formats={standards}
            format={format}
          />
          <Folded label="More formats" formats={others} format={format} />
        </fieldset>
        {"search" in chosen && isScored(chosen.search) && (
          <select
            class="field"
            aria-label="How many"
            onChange={({ currentTarget }) => setK(Number(currentTarget.value) || undefined)}
          >
            <option value="">All good matches</option>
            {AMOUNTS.map((amount) => (
              <option key={amount} value={amount}>
                The best {number(amount)}
              </option>
            ))}
          </select>
        )}
        <button type="submit" class="button primary">
          Download
        </button>
      </form>
      <Failure of={exporting} />
      <p class="muted" role="status">
        {report?.finished
          ? `Done: ${number(report.exported)} exported.`
          : exporting.isRunning.value &&
            `${number(report?.exported ?? 0)} so far. The download goes on if you close this.`}
      </p>
      {report?.finished && report.notices?.map((notice) => <Note key={notice}>{notice}</Note>)}
      {report?.finished && report.skipped.length > 0 && (
        <Note>
          {counted(report.skipped.length, "file")} could not be exported in full. If a drive is
          missing, connect it and download again.
          {report.skipped.slice(0, SKIPPED_SHOWN).map(({ path, reason }) => (
            <small key={path}>
              {path}: {sentence(reason)}
            </small>
          ))}
        </Note>
      )}
    </Sheet>
  );
}

function Folded({ label, formats, format }: { label: string; formats: Format[]; format: Choice }) {
  const [startsUnfolded] = useState(formats.includes(format.value));
  return (
    <Fold title={label} startsOpen={startsUnfolded}>
      {formats.map((value) => (
        <FormatChoice key={value} value={value} format={format} />
      ))}
    </Fold>
  );
}

function FormatChoice({ value, format }: { value: Format; format: Choice }) {
  const [name, meaning] = FORMATS[value];
  return (
    <label>
      <input
        type="radio"
        name="format"
        checked={format.value === value}
        onChange={() => {
          format.value = value;
        }}
      />
      <b>{name}</b> <span class="muted">{meaning}</span>
    </label>
  );
}
