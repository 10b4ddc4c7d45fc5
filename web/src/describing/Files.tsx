import { useId } from "preact/hooks";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { Suggestions } from "../ui/fields";
import { fileName } from "../ui/format";
import { Failure } from "../ui/messages";
import { catalogue, type Manifestation, showChange, turnTo, useCurrent } from "./requests";

const ROLES = ["master", "derivative", "raw", "access copy"];

/** The manifestations of an item: their roles, which one is shown, and parting them. */
export function Files({ item }: { item: Item }) {
  const [files, loading] = useCurrent<Manifestation[]>(`/items/${item.id}/manifestations`);
  const [changing, roles] = [useTask(), useId()];

  function change(request: Promise<Manifestation[]>) {
    changing.run(async () => {
      const [shown] = await request;
      if (shown && shown.id !== files?.[0]?.id) turnTo(shown.id);
      await showChange();
    });
  }

  return (
    <>
      <ul class="item-files">
        {files?.map(({ id, path, role, present }, place) => (
          <li key={id}>
            <b class="clipped" title={path}>
              {present ? (
                <a href={catalogue.original(item.id, id)}>{fileName(path)}</a>
              ) : (
                fileName(path)
              )}
            </b>
            <input
              class="field"
              list={roles}
              aria-label={`Role of ${fileName(path)}`}
              placeholder="Role"
              defaultValue={role ?? ""}
              onChange={(event) =>
                change(catalogue.setRole(item.id, id, event.currentTarget.value))
              }
            />
            {place && present ? (
              <button
                type="button"
                class="link"
                onClick={() => change(catalogue.show(item.id, id))}
              >
                Show this
              </button>
            ) : (
              <span class="muted">{present ? "Shown" : "Gone"}</span>
            )}
            <button
              type="button"
              class="link"
              title="Make it an item of its own"
              onClick={() => change(catalogue.part(item.id, id))}
            >
              Separate
            </button>
          </li>
        ))}
      </ul>
      <Suggestions id={roles} values={ROLES} />
      <Failure of={loading} />
      <Failure of={changing} />
    </>
  );
}
