import { USUAL_FIELDS } from "../api/fields";
import { Choice, Suggestions } from "../ui/fields";
import type { Choices, Column } from "./requests";

interface Props {
  columns: Column[];
  choices: Choices;
  onChange: (changes: Partial<Choices>) => void;
}

/** Which column names the files, and the field that each is stored in. */
export function Columns({ columns, choices, onChange }: Props) {
  const found = columns.find(({ matches }) => matches)?.heading;
  const store = (heading: string, field: string) =>
    onChange({ fields: { ...choices.fields, [heading]: field.trim().replace(/\s+/g, "_") } });
  return (
    <section class="import-columns">
      <h3>Columns</h3>
      <Choice
        label="Files are named in"
        value={choices.match ?? found}
        options={[["", "No column"], ...columns.map(({ heading }) => [heading, heading])]}
        onChange={(match) => onChange({ match })}
      />
      <p class="muted">Each column goes into a field. Clear the field to leave a column out.</p>
      <ul>
        {columns.map(({ heading, field, matches, examples }, index) => (
          <li key={`${index} ${heading} ${heading in choices.fields || field}`}>
            <div>
              <strong>{heading}</strong>
              <small class="muted">{examples.join(" · ") || "Empty"}</small>
            </div>
            <input
              class="field"
              aria-label={`Field for ${heading}`}
              list="import-fields"
              autocapitalize="off"
              spellcheck={false}
              placeholder={matches ? "Names the files" : "Left out"}
              defaultValue={choices.fields[heading] ?? field ?? ""}
              onChange={({ currentTarget }) => store(heading, currentTarget.value)}
            />
          </li>
        ))}
      </ul>
      <Suggestions id="import-fields" values={[...USUAL_FIELDS, "level"]} />
    </section>
  );
}
