import "./labels.css";
import type { Item } from "../api/types";
import { route } from "../state/route";
import { Fold } from "../ui/Fold";
import { Failure } from "../ui/messages";
import { FieldChoice } from "./Controls";
import { Evidence, useClassification } from "./Evidence";
import { Outcome } from "./Outcome";
import { isFromWords, useFields } from "./settings";
import { saved, saving, suggested } from "./suggestions";

/** The inspector. Outside the Labels view it stays folded, and costs nothing, until it is wanted. */
export function LabelSuggestion({ item }: { item: Item }) {
  const isAtHome = route.value.show === "labels";
  if (item.kind === "folder" || item.kind === "unit") return null;
  return (
    <Fold
      title="Suggested label"
      class={isAtHome ? "label-suggestion first" : "label-suggestion item-view"}
      startsOpen={isAtHome}
    >
      <Inspector item={item} isAtHome={isAtHome} />
    </Fold>
  );
}

function Inspector({ item, isAtHome }: { item: Item; isAtHome: boolean }) {
  const listed = isAtHome ? suggested.value.find((one) => one.item.id === item.id) : undefined;
  const [asked, task] = useClassification(listed ? null : { type: "item", id: item.id });
  const result = listed ?? asked;
  const isCovered = !isAtHome || route.value.view !== null;
  return (
    <div>
      {!isAtHome && <OwnChoice />}
      <Failure of={task} />
      {task.isRunning.value && <p class="muted">Comparing…</p>}
      {result && <Evidence of={result} item={item} />}
      {isCovered && (saved.value?.labels[item.id] || saving.error.value) && <Outcome />}
    </div>
  );
}

function OwnChoice() {
  useFields();
  return isFromWords.value ? <p class="muted">From the words in Labels</p> : <FieldChoice />;
}
