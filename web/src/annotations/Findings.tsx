import "./annotations.css";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get } from "../api/client";
import { numberOf, valuesOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Item, Schemas } from "../api/types";
import { Outline } from "../regions/Outline";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";

type Annotations = Record<string, Schemas["Annotation"][]>;

const PASSAGES = { text: "Text", subtitles: "Subtitles", speech: "Speech" };

/** The field whose boxes are laid over the picture. */
const outlined = signal<{ id: number; field: string; boxes: number[][] } | null>(null);

/** What is written or said in an item, and its faces. */
export function Findings({ item }: { item: Item }) {
  const faces = numberOf(item, "faces");
  return (
    <>
      {Object.entries(PASSAGES).map(
        ([field, label]) =>
          field in item.fields && (
            <details key={field} class="fold passage">
              <summary>
                <Icon name="next" />
                {label}
              </summary>
              {valuesOf(item, field).map((text) => (
                <p key={text} dir="auto">
                  {text}
                </p>
              ))}
            </details>
          ),
      )}
      <div class="layers">
        {"text" in item.fields && <ShowBoxes item={item} field="text" label="Outline the text" />}
        {!!faces && <ShowBoxes item={item} field="faces" label={counted(faces, "face")} />}
      </div>
    </>
  );
}

function ShowBoxes({ item, field, label }: { item: Item; field: string; label: string }) {
  const asking = useTask();
  const isOn = outlined.value?.id === item.id && outlined.value.field === field;
  const hide = () => {
    asking.cancel();
    outlined.value = null;
  };
  useEffect(() => hide, [item.id]);
  const show = () =>
    asking.run(async (signal) => {
      const found = await get<Annotations>(`/items/${item.id}/annotations`, signal);
      const boxes = (found[field] ?? []).filter((each) => isInView(each, item));
      outlined.value = { id: item.id, field, boxes: boxes.flatMap((each) => each.boxes ?? []) };
    });
  return (
    <>
      <button type="button" aria-pressed={isOn} onClick={isOn ? hide : show}>
        {label}
      </button>
      <Failure of={asking} />
    </>
  );
}

/** A shot's picture is one frame, and its titles come and go. */
const isInView = ({ start, end }: Schemas["Annotation"], { moment }: Item) =>
  (start ?? 0) <= (moment ?? 0) && (moment ?? 0) <= (end ?? Infinity);

/** Lies over the picture, while one of the buttons above is pressed. */
export function FindingBoxes({ item }: { item: Item }) {
  if (outlined.value?.id !== item.id) return null;
  const outlines = outlined.value.boxes.map(([x = 0, y = 0, width = 0, height = 0]) => [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ]);
  return <Outline item={{ ...item, outlines } as Item} />;
}
