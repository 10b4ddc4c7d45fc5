import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { isUnit } from "../api/fields";
import type { Item } from "../api/types";
import { equalTo } from "../state/query";
import { remembered } from "../state/remembered";
import { HOME } from "../state/route";
import { Switch } from "../ui/fields";
import { capitalised, date, fieldLabel } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { Failure } from "../ui/messages";
import { FieldForm } from "./FieldForm";
import { routeTo, type Statement, useCurrent } from "./requests";

const SOURCES: Record<Statement["source"], string> = {
  guess: "Guessed",
  file: "From the file",
  import: "Imported",
  person: "Entered",
};
// These are facts of the file or running text, and have their place among the details.
const LEFT_OUT = /^(name|folder|format|width|height|size|(page|shot)s?|guessed_.*)$/;
const TECHNICAL =
  /^(camera|lens|iso|aperture|exposure|focal_length|utc_offset|codec|frame_rate|duration|damage|faces|text|subtitles|speech)$/;
const UNSHARED = ["title", "caption", "identifier", "date", "latitude", "longitude", "altitude"];
const LONGEST_LINK = 100;

const isFull = remembered("full description", true);

/** Each field with its source, under the unit that it is inherited from. */
export function Description({ item }: { item: Item }) {
  const [all, loading] = useCurrent<Statement[]>(`/items/${item.id}/description`, item.fields);
  // The field that is being edited; "" is a new one.
  const [editing, setEditing] = useState<string | null>(null);
  if (!all) return <Failure of={loading} />;
  const statements = all.filter(
    ({ name, source }) =>
      !LEFT_OUT.test(name) && !(TECHNICAL.test(name) && ["guess", "file"].includes(source)),
  );
  const origins = [...new Map(statements.map(({ origin }) => [origin?.id, origin])).values()];
  const inherits = origins.some(Boolean);

  const form = (statement?: Statement) => (
    <FieldForm item={item} statement={statement} onClose={() => setEditing(null)} />
  );
  const rowsFrom = (id?: number) =>
    statements
      .filter(({ origin }) => origin?.id === id)
      .map((statement) => (
        <li key={statement.name}>
          {editing === statement.name ? (
            form(statement)
          ) : (
            <Row
              statement={statement}
              isLinked={!isUnit(item)}
              onEdit={() => setEditing(statement.name)}
            />
          )}
        </li>
      ));

  return (
    <div class="description">
      {inherits && (
        <Switch
          label="With inherited values"
          isOn={isFull.value}
          onChange={(isOn) => {
            isFull.value = isOn;
          }}
        />
      )}
      <ul>{rowsFrom()}</ul>
      {!origins.includes(null) && <p class="muted">It has no description of its own yet.</p>}
      {editing === "" && form()}
      {may.value.edit && editing !== "" && (
        <button type="button" class="button outlined" onClick={() => setEditing("")}>
          <Icon name="plus" />
          Add a field
        </button>
      )}
      {isFull.value &&
        origins.map(
          (origin) =>
            origin && (
              <section key={origin.id} class="inherited">
                <h3>
                  From the {origin.level} <Link to={routeTo(origin.id)}>{origin.name}</Link>
                </h3>
                <ul>{rowsFrom(origin.id)}</ul>
              </section>
            ),
        )}
    </div>
  );
}

interface RowProps {
  statement: Statement;
  /** Whether a short value leads to all the pictures that share it. */
  isLinked: boolean;
  onEdit: () => void;
}

function Row({ statement, isLinked, onEdit }: RowProps) {
  const { name, values, source, overruled } = statement;
  const inWords = (text: string) =>
    name === "date" ? date(text) : name === "level" ? capitalised(text) : text;
  const shown = (text: string) =>
    isLinked && text.length <= LONGEST_LINK && !UNSHARED.includes(name) ? (
      <Link to={{ ...HOME, filters: [equalTo(name, text)] }} title="Show all that have this">
        {inWords(text)}
      </Link>
    ) : (
      inWords(text)
    );
  return (
    <>
      <small>
        {fieldLabel(name)} · {SOURCES[source]}
      </small>
      {values.map(String).map((text) => (
        <p key={text} dir="auto">
          {shown(text)}
        </p>
      ))}
      {overruled.length > 0 && (
        <small>The file says {overruled.map(String).map(inWords).join("; ")}</small>
      )}
      {may.value.edit && (
        <IconButton icon="pen" label={`Change the ${name.replaceAll("_", " ")}`} onClick={onEdit} />
      )}
    </>
  );
}
