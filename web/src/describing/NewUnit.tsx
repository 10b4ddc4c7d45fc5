import { useState } from "preact/hooks";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { NameForm } from "../collecting/NameForm";
import { closeSheet, openSheet } from "../collecting/overlays";
import { go } from "../state/route";
import { capitalised } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { catalogue, routeTo, type Scheme, showChange, TOP, useCurrent } from "./requests";
import { Schemes } from "./Schemes";

/** A part of `parent`, in one of `levels`, or else a unit at the top, which chooses a scheme. */
export function NewUnit({ parent, levels }: { parent?: Item; levels?: string[] }) {
  const [schemes, loading] = useCurrent<Scheme[]>("/schemes");
  const [schemeName, setSchemeName] = useState("");
  const [wanted, setWanted] = useState("");
  const scheme = parent ? null : (schemes?.find(({ name }) => name === schemeName) ?? schemes?.[0]);
  const onTop = Object.entries(scheme?.levels ?? {}).filter(([, parents]) => parents.includes(TOP));
  const choices = levels ?? onTop.map(([level]) => level);
  const level = choices.includes(wanted) ? wanted : choices[0];

  async function create(title: string) {
    const unit = await catalogue.create({ title, level, parent: parent?.id, scheme: scheme?.name });
    closeSheet();
    go(routeTo(unit.id));
    await showChange();
  }

  return (
    <Sheet
      label={parent ? `Add to ${nameOf(parent)}` : "New unit"}
      class="keeping"
      onClose={closeSheet}
    >
      <p class="muted">What you write about a unit holds for all that is filed under it.</p>
      <div class="choices">
        {scheme && (
          <Choice
            label="Scheme"
            value={scheme.name}
            among={schemes?.map(({ name }) => name) ?? []}
            onChange={setSchemeName}
          />
        )}
        <Choice label="Level" value={level} among={choices} onChange={setWanted} />
      </div>
      {level && <NameForm label="Title" verb="Create" work={create} />}
      <Failure of={loading} />
      {!parent && (
        <button
          type="button"
          class="link"
          onClick={() => openSheet(<Schemes onClose={() => openSheet(<NewUnit />)} />)}
        >
          Schemes of your own
        </button>
      )}
    </Sheet>
  );
}

interface ChoiceProps {
  label: string;
  value: string | undefined;
  among: string[];
  onChange: (value: string) => void;
}

function Choice({ label, value, among, onChange }: ChoiceProps) {
  return (
    <label>
      {label}
      <select class="field" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {among.map((name) => (
          <option key={name} value={name}>
            {capitalised(name)}
          </option>
        ))}
      </select>
    </label>
  );
}
