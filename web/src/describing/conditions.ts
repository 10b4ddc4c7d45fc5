/** From the rows of the fielded form to the filter language. */

import { equalTo, quoted } from "../state/query";

export const TESTS = {
  has: "contains",
  is: "is exactly",
  starts: "has a word starting",
  lacks: "does not contain",
  between: "from … to",
  filled: "is filled in",
  empty: "is empty",
};

export type Test = keyof typeof TESTS;

export interface Condition {
  key: number;
  /** "" stands for any field. */
  field: string;
  test: Test;
  value: string;
  upper: string;
}

export function testsFor(field: string): Test[] {
  if (field === "date") return ["between", "filled", "empty"];
  return field ? (Object.keys(TESTS) as Test[]) : ["has", "starts", "lacks"];
}

const operand = (text: string) => (/^[\w-]*$/.test(text) ? text : quoted(text));

/** Empty for a row that has not been filled in. */
function termOf(condition: Condition): string {
  const { field, test } = condition;
  const [value, upper] = [condition.value.trim(), condition.upper.trim()];
  const phrase = field ? `${field}:${quoted(value)}` : quoted(value);
  return {
    has: value && phrase,
    is: value && equalTo(field, value),
    starts: value && `${phrase}*`,
    lacks: value && `NOT ${phrase}`,
    between: (value || upper) && `${field}:${operand(value)}..${operand(upper)}`,
    filled: `has:${field}`,
    empty: `NOT has:${field}`,
  }[test];
}

/** One filter for each chip. */
export function filtersOf(conditions: Condition[], needsAll: boolean): string[] {
  const terms = conditions.map(termOf).filter(Boolean);
  return needsAll || !terms.length ? terms : [terms.join(" OR ")];
}
