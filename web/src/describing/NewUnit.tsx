import { useState } from "preact/hooks";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { NameForm } from "../collecting/NameForm";
import { go } from "../state/route";
import { Choice } from "../ui/fields";
import { capitalised } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet, openSheet } from "../ui/overlays";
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
            options={schemes?.map(({ name }) => worded(name)) ?? []}
            onChange={setSchemeName}
          />
        )}
        <Choice label="Level" value={level} options={choices.map(worded)} onChange={setWanted} />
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

const worded = (name: string) => [name, capitalised(name)];
