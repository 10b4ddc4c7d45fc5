import { USUAL_FIELDS } from "../api/fields";
import { useTask } from "../api/task";
import { Fold } from "../ui/Fold";
import { fieldLabel } from "../ui/format";
import { Failure, Note } from "../ui/messages";
import { CollectionChoice, CollectionName } from "./collections";
import { Form } from "./Form";
import { accessApi, type Rules } from "./requests";
import { Ticks } from "./Ticks";

interface Props {
  rules: Rules;
  onRules: (rules: Rules) => void;
}

export function Published({ rules, onRules }: Props) {
  const working = useTask();
  return (
    <section>
      <h3>Published</h3>
      <p class="muted">
        Guests, and visitors without an account, can search these. They get small previews, and
        never the files.
      </p>
      <ul>
        {rules.published.map((collection) => (
          <li key={collection.id} class="access-row">
            <CollectionName of={collection} />
            <button
              type="button"
              class="button"
              aria-label={`Unpublish ${collection.name}`}
              onClick={() => working.run(() => accessApi.unpublish(collection).then(onRules))}
            >
              Unpublish
            </button>
          </li>
        ))}
      </ul>
      <Failure of={working} />
      <CollectionChoice
        label="Publish a collection"
        taken={rules.published}
        onChoose={(collection) => accessApi.publish(collection).then(onRules)}
      />
      {rules.published.length > 0 && !rules.fields.length && (
        <Note>So far guests see no titles or dates. Tick below what they may read.</Note>
      )}
      <Fields rules={rules} onRules={onRules} />
      <Watermark rules={rules} onRules={onRules} />
    </section>
  );
}

function Fields({ rules, onRules }: Props) {
  const others = rules.unpublished_fields.filter((name) => !name.startsWith("guessed_"));
  const all = [...rules.fields, ...others].sort();
  const names = [...USUAL_FIELDS, ...all.filter((name) => !USUAL_FIELDS.includes(name))];
  return (
    <Fold title="Fields" aside={rules.fields.map(worded).join(", ") || "None"}>
      <Ticks
        legend="Guests can read, search and count only these"
        choices={names}
        ticked={rules.fields}
        wording={worded}
        save={(fields) => accessApi.setFields(fields).then(onRules)}
      />
    </Fold>
  );
}

const worded = (field: string) => (field === "name" ? "File name" : fieldLabel(field));

function Watermark({ rules: { watermark }, onRules }: Props) {
  return (
    <Fold title="Watermark" aside={watermark ?? "None"}>
      <Form
        key={watermark}
        verb="Save"
        work={(typed) => accessApi.setWatermark(typed("text")).then(onRules)}
      >
        <label>
          Text across guests’ previews
          <input
            class="field"
            name="text"
            maxLength={80}
            placeholder="© City Archive"
            defaultValue={watermark ?? ""}
          />
        </label>
      </Form>
    </Fold>
  );
}
