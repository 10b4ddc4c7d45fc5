import "./annotations.css";
import { useEffect } from "preact/hooks";
import { get } from "../api/client";
import { numberOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { Passage } from "../comments/Passage";
import { commentsOf } from "../comments/state";
import { Fold } from "../ui/Fold";
import { counted } from "../ui/format";
import { Failure } from "../ui/messages";
import { type Annotation, outlined } from "./Boxes";

const PASSAGES = {
  transcription: "Transcription",
  text: "Text",
  subtitles: "Subtitles",
  speech: "Speech",
};

/** What is written or said in an item, and its faces. */
export function Findings({ item }: { item: Item }) {
  const isShown = (field: string) =>
    field === "transcription" ||
    commentsOf(item).some(({ span, start }) => span?.field === field && start === null);
  const faces = numberOf(item, "faces");
  return (
    <>
      {Object.entries(PASSAGES).map(
        ([field, label]) =>
          field in item.fields && (
            <Fold key={field} title={label} class="passage" startsOpen={isShown(field)}>
              <Passage item={item} field={field} />
            </Fold>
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
      const found = await get<Record<string, Annotation[]>>(
        `/items/${item.id}/annotations`,
        signal,
      );
      outlined.value = { id: item.id, field, found: found[field] ?? [] };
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
