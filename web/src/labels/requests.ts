import { ask, get } from "../api/client";
import type { Schemas } from "../api/types";
import type { Example } from "../state/route";

export type Acceptance = Schemas["Acceptance"];
export type Classification = Schemas["Classification"];
export type FieldInUse = Schemas["FieldInUse"];
export type Method = Partial<Omit<Schemas["ClassifyBody"], "item" | "upload">>;
export type Validation = Schemas["Validation"];
export type LabelsById = Record<number, string>;

type Scope = Partial<Schemas["SuggestLabelsBody"]>;

export const requests = {
  fields: (signal: AbortSignal) => get<FieldInUse[]>("/labels/fields", signal),
  classify: ({ type, id }: Example, method: Method, signal: AbortSignal) =>
    ask<Classification>("POST", "/classify", { ...method, [type]: id }, signal),
  suggest: (body: Scope, signal: AbortSignal) =>
    ask<Schemas["SuggestedLabels"]>("POST", "/labels/suggest", body, signal),
  crossValidate: (method: Method, signal: AbortSignal) =>
    ask<Validation>("POST", "/labels/cross-validate", method, signal),
  // A write is never cancelled, since its reply is what allows it to be undone.
  accept: (field: string, labels: LabelsById, replace: boolean) =>
    ask<Acceptance>("POST", "/labels/accept", { field, labels, replace }),
  withdraw: (field: string, labels: LabelsById) =>
    ask<Acceptance>("POST", "/labels/withdraw", { field, labels }),
};
