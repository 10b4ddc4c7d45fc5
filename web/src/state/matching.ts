/** How a query is matched, and how the address says so. It names only what is not the default. */

export type Kind = "sketch" | "paint" | "example" | "colour";

/** Descriptors by name, each with its weight and the options that were changed. */
export type Using = Record<string, { weight: number; [option: string]: unknown }>;

export const TOLERANCE = { position: true, size: true, rotation: false, mirror: false };

export interface Matching {
  /** These two hold for the drawing only. */
  tolerance: typeof TOLERANCE;
  blank: "unknown" | "empty";
  using: Partial<Record<Kind, Using>>;
  fuse: "score" | "rank";
}

export function matchingOf(query: URLSearchParams): Matching {
  const isOn = (name: keyof typeof TOLERANCE) =>
    query.has(name) ? query.get(name) === "1" : TOLERANCE[name];
  return {
    tolerance: {
      position: isOn("position"),
      size: isOn("size"),
      rotation: isOn("rotation"),
      mirror: isOn("mirror"),
    },
    blank: query.get("blank") === "empty" ? "empty" : "unknown",
    using: objectOf(query.get("using") ?? "{}"),
    fuse: query.get("fuse") === "rank" ? "rank" : "score",
  };
}

export function writeMatching(query: URLSearchParams, matching: Matching): void {
  const { tolerance, blank, using, fuse } = matching;
  for (const name of Object.keys(TOLERANCE) as (keyof typeof TOLERANCE)[]) {
    if (tolerance[name] !== TOLERANCE[name]) query.set(name, tolerance[name] ? "1" : "0");
  }
  if (blank === "empty") query.set("blank", blank);
  if (Object.keys(using).length) query.set("using", JSON.stringify(using));
  if (fuse === "rank") query.set("fuse", fuse);
}

/** The server checks what is inside, and says what is wrong with it. */
function objectOf(json: string): object {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}
