import { counted } from "../ui/format";
import type { UndoReport } from "./requests";

const KEPT_NAMED = 3;

/** The day is left out while it is today. */
export function moment(time: string): string {
  const when = new Date(time);
  const isToday = when.toDateString() === new Date().toDateString();
  const text = when.toLocaleString(undefined, {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "short",
  });
  return isToday ? `Today, ${text}` : text;
}

/** Empty where all was undone. */
export function keptInWords({ kept, kept_in_all }: UndoReport): string {
  const names = kept
    .slice(0, KEPT_NAMED)
    .map(({ field, label }) => (label ? `${field} of ${label}` : field));
  if (kept_in_all > names.length) names.push(counted(kept_in_all - names.length, "other"));
  return names.length ? `Later work was kept: ${names.join(", ")}.` : "";
}
