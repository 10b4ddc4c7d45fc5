import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { NameForm } from "../collecting/NameForm";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { catalogue, type Scheme, showChange, TOP, useCurrent } from "./requests";

/** Parents go by key, so that a level can be renamed. */
interface Level {
  key: string;
  name: string;
  parents: string[];
}

const BLANK: Scheme = {
  name: "",
  levels: { collection: [TOP], item: ["collection"] },
  built_in: false,
};

export function Schemes({ onClose }: { onClose: () => void }) {
  const [schemes, loading] = useCurrent<Scheme[]>("/schemes");
  const [edited, setEdited] = useState<Scheme | null>(null);
  const deleting = useTask();
  return (
    <Sheet label="Schemes" class="keeping" onClose={onClose}>
      {edited ? (
        <SchemeEditor scheme={edited} onSaved={() => setEdited(null)} />
      ) : (
        <>
          <ul class="schemes">
            {schemes?.map((scheme) => (
              <li key={scheme.name}>
                <p>
                  <b>{scheme.name}</b>{" "}
                  <small class="muted">{Object.keys(scheme.levels).join(", ")}</small>
                </p>
                {scheme.built_in ? (
                  <IconButton
                    icon="copies"
                    label={`Start from ${scheme.name}`}
                    onClick={() => setEdited({ ...scheme, name: "" })}
                  />
                ) : (
                  <>
                    <IconButton
                      icon="pen"
                      label={`Change ${scheme.name}`}
                      onClick={() => setEdited(scheme)}
                    />
                    <IconButton
                      icon="bin"
                      label={`Delete ${scheme.name}`}
                      onClick={() =>
                        deleting.run(() => catalogue.deleteScheme(scheme.name).then(showChange))
                      }
                    />
                  </>
                )}
              </li>
            ))}
          </ul>
          <Failure of={loading} />
          <Failure of={deleting} />
          <button type="button" class="button outlined" onClick={() => setEdited(BLANK)}>
            <Icon name="plus" />
            New scheme
          </button>
        </>
      )}
    </Sheet>
  );
}

function SchemeEditor({ scheme, onSaved }: { scheme: Scheme; onSaved: () => void }) {
  const [levels, setLevels] = useState<Level[]>(
    Object.entries(scheme.levels).map(([name, parents]) => ({ key: name, name, parents })),
  );
  const named = levels.filter(({ name }) => name.trim());
  const places = [{ key: TOP, name: TOP }, ...named];
  const change = (level: Level, to: Partial<Level>) =>
    setLevels(levels.map((other) => (other === level ? { ...level, ...to } : other)));
  const toggled = ({ parents }: Level, key: string) =>
    parents.includes(key) ? parents.filter((other) => other !== key) : [...parents, key];

  async function save(name: string) {
    const parentsOf = ({ parents }: Level) =>
      places.filter(({ key }) => parents.includes(key)).map((place) => place.name);
    await catalogue.define({
      name,
      levels: Object.fromEntries(named.map((level) => [level.name, parentsOf(level)])),
    });
    await showChange();
    onSaved();
  }

  return (
    <>
      <p class="muted">Name each level, and choose where it may lie.</p>
      {levels.map((level, index) => (
        <fieldset key={level.key} class="scheme-level" aria-label={`Level ${index + 1}`}>
          <input
            class="field"
            aria-label="Name of the level"
            value={level.name}
            onInput={(event) => change(level, { name: event.currentTarget.value })}
          />
          <IconButton
            icon="close"
            label="Remove the level"
            onClick={() => setLevels(levels.filter((other) => other !== level))}
          />
          <p class="value-links">
            {places.map(({ key, name }) => (
              <button
                key={key}
                type="button"
                aria-pressed={level.parents.includes(key)}
                onClick={() => change(level, { parents: toggled(level, key) })}
              >
                {key === TOP ? "At the top" : `In ${name}`}
              </button>
            ))}
          </p>
        </fieldset>
      ))}
      <button
        type="button"
        class="button outlined"
        onClick={() =>
          setLevels([...levels, { key: String(performance.now()), name: "", parents: [] }])
        }
      >
        <Icon name="plus" />
        Add a level
      </button>
      <NameForm label="Name of the scheme" name={scheme.name} verb="Save" work={save} />
    </>
  );
}
