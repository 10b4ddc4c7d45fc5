import "./fieldSearch.css";
import { signal } from "@preact/signals";
import { api, get } from "../api/client";
import { useReply } from "../api/reply";
import { useTask } from "../api/task";
import { go, route } from "../state/route";
import { Switch } from "../ui/fields";
import { fieldLabel } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { UNITS } from "./Catalogue";
import { type Condition, filtersOf, TESTS, type Test, testsFor } from "./conditions";

let made = 0;
const blank = (field: string): Condition => ({
  key: made++,
  field,
  test: testsFor(field)[0] ?? "has",
  value: "",
  upper: "",
});

/** It outlasts the panel, so that a search can be refined. `applied` are the filters that it set. */
const form = signal({
  conditions: ["title", "creator", "date"].map(blank),
  needsAll: true,
  findsUnits: false,
  applied: [] as string[],
});

function update(change: Partial<typeof form.value>): void {
  form.value = { ...form.value, ...change };
}

/** A form that writes filters, for those who do not want to learn their language. */
export function FieldSearch() {
  const { conditions, needsAll, findsUnits, applied } = form.value;
  const [fields, loading] = useReply((signal) => get<string[]>("/fields", signal), []);
  const checking = useTask();
  const filters = [...filtersOf(conditions, needsAll), ...(findsUnits ? [UNITS] : [])];

  function submit(event: Event) {
    event.preventDefault();
    const panel = (event.currentTarget as Element).closest<HTMLElement>(":popover-open");
    checking.run(async (signal) => {
      // A faulty value stays in the form, where it can be corrected.
      await api.search({ where: filters.join(" "), k: 0 }, signal);
      const others = route.value.filters.filter((filter) => !applied.includes(filter));
      go({ filters: [...others, ...filters] });
      update({ applied: filters });
      panel?.hidePopover();
    });
  }

  const names = fields?.filter((name) => !name.startsWith("guessed_")).sort();
  const replace = (old: Condition, ...fresh: Condition[]) =>
    update({ conditions: conditions.flatMap((other) => (other === old ? fresh : other)) });
  return (
    <form class="field-search" onSubmit={submit}>
      {conditions.map((condition, index) => (
        <fieldset key={condition.key} aria-label={`Condition ${index + 1}`}>
          <Row
            condition={condition}
            fields={names ?? [condition.field]}
            onChange={(change) => replace(condition, { ...condition, ...change })}
          />
          <IconButton
            icon="close"
            label="Remove the condition"
            onClick={() => replace(condition)}
          />
        </fieldset>
      ))}
      <button
        type="button"
        class="button outlined"
        onClick={() => update({ conditions: [...conditions, blank("")] })}
      >
        <Icon name="plus" />
        Add a condition
      </button>
      <Switch
        label="One condition is enough"
        isOn={!needsAll}
        onChange={(isOn) => update({ needsAll: !isOn })}
      />
      <Switch
        label="Find descriptions, not pictures"
        isOn={findsUnits}
        onChange={(isOn) => update({ findsUnits: isOn })}
      />
      <Failure of={loading} />
      <Failure of={checking} />
      <footer>
        <code class="muted">{filters.join(" ")}</code>
        <button type="submit" class="button primary">
          Apply
        </button>
      </footer>
    </form>
  );
}

interface RowProps {
  condition: Condition;
  fields: string[];
  onChange: (change: Partial<Condition>) => void;
}

function Row({ condition, fields, onChange }: RowProps) {
  const { field, test } = condition;
  function choose(field: string) {
    const tests = testsFor(field);
    onChange({ field, test: tests.includes(test) ? test : tests[0] });
  }
  const input = (part: "value" | "upper", label: string) => (
    <input
      class="field"
      aria-label={label}
      placeholder={label}
      value={condition[part]}
      onInput={(event) => onChange({ [part]: event.currentTarget.value })}
    />
  );
  return (
    <>
      <select
        class="field"
        aria-label="Field"
        value={field}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {["", ...fields.filter(Boolean)].map((name) => (
          <option key={name} value={name}>
            {fieldLabel(name) || "Any field"}
          </option>
        ))}
      </select>
      <select
        class="field"
        aria-label="Test"
        value={test}
        onChange={(event) => onChange({ test: event.currentTarget.value as Test })}
      >
        {testsFor(field).map((name) => (
          <option key={name} value={name}>
            {TESTS[name]}
          </option>
        ))}
      </select>
      <span>
        {test === "between" ? (
          <>
            {input("value", "From")}
            {input("upper", "To")}
          </>
        ) : (
          test !== "filled" && test !== "empty" && input("value", "Words")
        )}
      </span>
    </>
  );
}
