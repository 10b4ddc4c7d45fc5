/** An item's fields as a person would say them. */

import { numberOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { bytes, date, listed, number } from "../ui/format";
import { clock, timeOf } from "../video/time";

// These have a place of their own in the details.
const SHOWN_ELSEWHERE = ["title", "caption", "tag", "damage", "name", "folder", "page"];
SHOWN_ELSEWHERE.push("transcription", "text", "subtitles", "speech", "faces", "utc_offset");

/** Pairs of a label and a text, for the fields that are worded here. The description has all. */
export function factsOf(item: Item, used = new Set<string>()): [string, string][] {
  function text(field: string): string {
    used.add(field);
    return textOf(item, field);
  }
  function amount(field: string, inWords: (value: number) => string): string {
    const value = numberOf(item, field);
    const written = text(field);
    return value === undefined ? written : inWords(value);
  }
  const pages = text("pages");
  const worded = Object.entries({
    Date: date(text("date")),
    Identifier: text("identifier"),
    Creator: text("creator"),
    Page: item.page ? [item.page, pages].filter(Boolean).join(" of ") : "",
    Shot: listed(
      item.kind === "shot" && [text("shot"), text("shots")].filter(Boolean).join(" of "),
      item.kind === "shot" && timeOf(item, 1),
    ),
    Recording: listed(
      amount("duration", clock),
      text("codec").toUpperCase(),
      amount("frame_rate", (rate) => `${number(rate, 2)} frames a second`),
    ),
    People: text("person"),
    Place: ["place", "city", "region", "country"].map(text).filter(Boolean).join(", "),
    Position: listed(
      amount("latitude", (degrees) => bearing(degrees, "N", "S")),
      amount("longitude", (degrees) => bearing(degrees, "E", "W")),
      amount("altitude", (metres) => `${number(metres)}\u00a0m`),
    ),
    Rating: amount("rating", (stars) => (stars < 0 ? "Rejected" : `${stars} of 5`)),
    Camera: listed(text("camera"), text("lens")),
    Exposure: listed(
      amount("aperture", (stop) => `ƒ/${number(stop, 1)}`),
      amount("exposure", shutterSpeed),
      amount("focal_length", (length) => `${number(length, 1)} mm`),
      amount("iso", (speed) => `ISO ${speed}`),
    ),
    File: listed(
      text("format").toUpperCase(),
      ["width", "height"].map(text).filter(Boolean).join(" × "),
      amount("size", bytes),
    ),
  });
  return worded.filter(([, value]) => value);
}

/** Whether it has fields that only its description shows. */
export function saysMore(item: Item): boolean {
  const used = new Set(SHOWN_ELSEWHERE);
  factsOf(item, used);
  return Object.keys(item.fields).some(
    (field) => !used.has(field) && !field.startsWith("guessed_"),
  );
}

const bearing = (degrees: number, positive: string, negative: string) =>
  `${number(Math.abs(degrees), 5)}° ${degrees < 0 ? negative : positive}`;

const shutterSpeed = (seconds: number) =>
  seconds > 0 && seconds < 0.3 ? `1/${Math.round(1 / seconds)} s` : `${number(seconds, 1)} s`;
