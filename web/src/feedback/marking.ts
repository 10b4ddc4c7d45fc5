/** Changing the marks. New ones wait as pending until the results are asked to follow. */

import { computed } from "@preact/signals";
import { type Marks, NO_MARKS, type Verdict } from "../state/marks";
import { go, route } from "../state/route";

/** All marks as they are shown, whether the search uses them yet or not. */
export const verdicts = computed(() => verdictsOf(route.value));

/** Each names the marks that it led to, so that undoing finds the right one after Back. */
const changes: { from: Marks; to: string }[] = [];

function lastChange(): number {
  const now = keyOf(route.value);
  return changes.findLastIndex(({ to }) => to === now);
}

/** The same verdict a second time takes it back. */
export function toggleMark(id: number, verdict: Verdict): void {
  const next = verdicts.value.get(id) === verdict ? 0 : verdict;
  const inUse = verdictsOf({ ...route.value, pending: [] }).get(id) ?? 0;
  const pending = without(route.value.pending, id);
  change({ pending: next === inUse ? pending : [...pending, [id, next]] }, { replace: true });
}

export function applyMarks(): void {
  if (route.value.pending.length) change(settled(route.value));
}

export function setTarget(id: number, score: number): void {
  const marks = withoutItem(settled(route.value), id);
  change({ ...marks, targets: [...marks.targets, [id, Number(score.toFixed(4))]] });
}

export const removeMark = (id: number): void => change(withoutItem(route.value, id));
export const discardPending = (): void => change({ pending: [] }, { replace: true });
export const clearMarks = (): void => change(NO_MARKS);

export const canUndo = (): boolean => lastChange() >= 0;

export function undo(): void {
  const [last] = canUndo() ? changes.splice(lastChange(), 1) : [];
  if (last) go(last.from, { replace: route.value.pending.length > 0 });
}

/** The marks with the pending ones in use. A verdict replaces a place on the spiral. */
export function settled(marks: Marks): Marks {
  const all = verdictsOf(marks);
  const judged = (verdict: Verdict) => [...all.keys()].filter((id) => all.get(id) === verdict);
  const targets = marks.targets.filter(([id]) => !all.has(id));
  return { relevant: judged(1), irrelevant: judged(-1), targets, pending: [] };
}

function change(next: Partial<Marks>, options?: { replace: boolean }): void {
  const former = only(route.value);
  go(next, options);
  // Once pending marks are in use, they are undone together.
  const isRound = former.pending.length > 0 && !route.value.pending.length && !options;
  changes.push({ from: isRound ? { ...former, pending: [] } : former, to: keyOf(route.value) });
}

function verdictsOf({ relevant, irrelevant, pending }: Marks): Map<number, number> {
  const all = new Map<number, number>([
    ...relevant.map((id) => [id, 1] as const),
    ...irrelevant.map((id) => [id, -1] as const),
    ...pending,
  ]);
  return new Map([...all].filter(([, verdict]) => verdict));
}

const without = (pairs: [number, number][], id: number) => pairs.filter(([other]) => other !== id);

const withoutItem = (marks: Marks, id: number): Marks => ({
  relevant: marks.relevant.filter((other) => other !== id),
  irrelevant: marks.irrelevant.filter((other) => other !== id),
  targets: without(marks.targets, id),
  pending: without(marks.pending, id),
});

function only({ relevant, irrelevant, targets, pending }: Marks): Marks {
  return { relevant, irrelevant, targets, pending };
}

const keyOf = (marks: Marks) => JSON.stringify(only(marks));
