/** Short names for the shapes that `npm run types` generates from the server's description. */

import type { components } from "../../generated/api";

export type Schemas = components["schemas"];

export type Descriptor = Schemas["DescriptorInfo"];
export type DrawnPart = Schemas["SketchPart" | "PaintPart"];
export type FacetCount = Schemas["FacetCount"];
export type Changes = Schemas["EditBody"]["fields"];
export type Hit = Schemas["Hit"];
export type Item = Schemas["Item"];
export type Line = Schemas["Line"];
export type Part = Schemas["GroupPart"]["parts"][number];
export type Problem = Schemas["Problem"];
export type Progress = Schemas["Progress"];
export type Reason = Schemas["Reason"];
export type SearchBody = Partial<Schemas["SearchBody"]>;
export type SearchResult = Schemas["SearchResult"];
export type Skipped = Schemas["Skipped"];
export type Status = Schemas["ServerStatus"];
export type Tracing = Schemas["Tracing"];
export type Upload = Schemas["Upload"];
