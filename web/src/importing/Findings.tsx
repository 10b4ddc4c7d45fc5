import { Fold } from "../ui/Fold";
import { Choice } from "../ui/fields";
import { number } from "../ui/format";
import type { Choices, Imported } from "./requests";

interface Kind {
  title: string;
  help?: string;
  /** The choice that settles it: its name, its label and its options. */
  choice?: [Exclude<keyof Choices, "fields">, string, Record<string, string>];
}

const KINDS: Record<string, Kind> = {
  date: {
    title: "Dates that can be read two ways",
    choice: [
      "day_first",
      "Read 01/02/1891 as",
      { "": "Undecided", true: "1 February", false: "2 January" },
    ],
  },
  repeated: {
    title: "Files with more than one record",
    choice: [
      "repeated",
      "Use",
      { "": "None of them", first: "The first", last: "The last", merge: "All their values" },
    ],
  },
  namesakes: {
    title: "Names that fit several files",
    help: "A folder before the name tells them apart.",
    choice: ["namesakes", "Describe", { "": "None of them", all: "All of them" }],
  },
  conflict: {
    title: "Values that people have edited",
    choice: ["conflicts", "Keep", { "": "Their edits", replace: "This catalogue’s values" }],
  },
  replaced: { title: "Values that replace another catalogue’s" },
  value: { title: "Values that do not fit their field" },
  unmatched: {
    title: "Records without a file",
    help: "They can be searched, and attach when their files arrive.",
  },
  undescribed: { title: "Files without a record", help: "They lie beside files that have one." },
};

interface Props {
  result: Imported;
  choices: Choices;
  onChange: (changes: Partial<Choices>) => void;
}

/** What did not match, and what Findsight will not guess. */
export function Findings({ result: { report, totals }, choices, onChange }: Props) {
  const linesOf = (kind: string) =>
    kind === "undescribed"
      ? report.undescribed.map((path) => ["", path])
      : [...report.unmatched, ...report.problems]
          .filter((problem) => problem.kind === kind)
          .map(({ origin, message }) => [origin, message]);
  return (
    <div class="import-findings">
      {Object.entries(KINDS).map(([kind, { title, help, choice }]) => {
        const [total, lines] = [totals[kind] ?? 0, linesOf(kind)];
        return (
          (total > 0 || (choice && choices[choice[0]])) && (
            <section key={kind}>
              <Fold title={<h3>{title}</h3>} aside={total ? number(total) : "Settled"}>
                {help && <p class="muted">{help}</p>}
                <ul>
                  {lines.map(([origin, message]) => (
                    <li key={`${origin} ${message}`}>
                      <span class="muted">{origin}</span> {message}
                    </li>
                  ))}
                  {total > lines.length && (
                    <li class="muted">and {number(total - lines.length)} more</li>
                  )}
                </ul>
              </Fold>
              {choice && (
                <Choice
                  label={choice[1]}
                  value={choices[choice[0]]}
                  options={Object.entries(choice[2])}
                  onChange={(value) => onChange({ [choice[0]]: value })}
                />
              )}
            </section>
          )
        );
      })}
    </div>
  );
}
