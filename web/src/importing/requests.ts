import { ask } from "../api/client";
import type { Schemas } from "../api/types";

export type Imported = Omit<Schemas["Imported"], "report"> & {
  report: Required<Schemas["ImportReport"]>;
};
export type Column = Schemas["ImportColumn"];

/** What the user has settled, under the names of the route's parameters. */
export interface Choices {
  /** By heading. An empty field leaves the column out. */
  fields: Record<string, string>;
  match?: string;
  sheet?: string;
  encoding?: string;
  day_first?: string;
  repeated?: string;
  namesakes?: string;
  conflicts?: string;
}

export function sendCatalogue(file: File, choices: Choices, isDry: boolean, signal?: AbortSignal) {
  const { fields, ...others } = choices;
  const query = new URLSearchParams([
    ["file_name", file.name],
    ["dry_run", `${isDry}`],
    ...Object.entries(fields).map(([heading, field]) => ["map", `${heading}=${field}`]),
    // An empty `match` says that no column names files.
    ...Object.entries(others).filter(
      ([name, value]) => value || (name === "match" && value === ""),
    ),
  ]);
  return ask<Imported>("POST", `/import?${query}`, file, signal);
}

export const undo = (change: number, signal: AbortSignal) =>
  ask<Schemas["UndoReport"]>("POST", `/history/${change}/undo`, undefined, signal);
