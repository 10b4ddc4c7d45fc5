/** Values in plain words. */

export const number = (value: number, digits = 0): string =>
  value.toLocaleString(undefined, { maximumFractionDigits: digits });

export const percent = (share: number, digits = 0): string => `${number(100 * share, digits)}%`;

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const fieldLabel = (field: string): string => capitalised(field.replaceAll("_", " "));

/** The reverse of `fieldLabel`, for what someone has typed. */
export const fieldNamed = (label: string): string =>
  label.trim().toLowerCase().replace(/\s+/g, "_");

export const fileName = (path: string): string => path.split(/[/\\]/).at(-1) ?? "";

/** The server's messages are written to follow a colon. */
export const sentence = (text: string): string => capitalised(text).replace(/[^.?!]$/u, "$&.");

export const listed = (...parts: unknown[]): string => parts.filter(Boolean).join(" · ");

export function bytes(size: number): string {
  if (size < 1e3) return counted(size, "byte");
  if (size < 1e6) return `${number(size / 1e3)} kB`;
  return size < 1e9 ? `${number(size / 1e6, 1)} MB` : `${number(size / 1e9, 1)} GB`;
}

export function duration(seconds: number): string {
  if (seconds < 60) return "under a minute";
  const minutes = Math.round(seconds / 60);
  return `about ${minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")}`;
}

/** A day is spelt out. A vaguer date, such as "1890s", stays as it was written. */
export function date(text: string): string {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d).*)?$/.exec(text) ?? [];
  // The time is that on the photographer's clock, so no zone may shift it.
  const moment = new Date(`${day}T${time ?? "00:00"}Z`);
  if (!day || Number.isNaN(moment.getTime())) return text;
  const timeStyle = time ? "short" : undefined;
  return moment.toLocaleString(undefined, { dateStyle: "long", timeStyle, timeZone: "UTC" });
}
