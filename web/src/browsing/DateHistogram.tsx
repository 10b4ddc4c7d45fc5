import "./histogram.css";
import { useId, useState } from "preact/hooks";
import { Section } from "../facets/Section";
import { route } from "../state/route";
import { counted, listed, number } from "../ui/format";
import { Failure } from "../ui/messages";
import { isPeriod, replaceFilter, toggleFilter } from "./filters";
import { type Period, type Timeline, useTimeline } from "./requests";

const FORMATS: Partial<Record<Timeline["unit"], Intl.DateTimeFormatOptions>> = {
  month: { month: "short", year: "numeric" },
  day: { dateStyle: "medium" },
  hour: { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" },
};

/** Choosing a period narrows the results to it, and the bars then divide it more finely. */
export function DateHistogram() {
  const [timeline, loading] = useTimeline();
  const isNarrowed = route.value.filters.some(isPeriod);
  const periods = timeline?.periods ?? [];
  if (!(periods.length || isNarrowed || loading.error.value)) return null;
  return (
    <Section title="Dates">
      {timeline && periods.length > 0 && (
        <Bars key={`${periods[0]?.value} ${periods.length}`} timeline={timeline} />
      )}
      {isNarrowed && (
        <button type="button" class="facet-more" onClick={() => replaceFilter(isPeriod, null)}>
          Any time
        </button>
      )}
      {timeline && timeline.undated > 0 && (
        <button type="button" onClick={() => toggleFilter("NOT has:date")}>
          Undated <span class="facet-count">{number(timeline.undated)}</span>
        </button>
      )}
      <Failure of={loading} />
    </Section>
  );
}

function Bars({ timeline: { periods, unit } }: { timeline: Timeline }) {
  const id = useId();
  // The bar under the pointer or the keys, and that at which a drag or Shift began.
  const [cursor, setCursor] = useState<number | null>(null);
  const [anchor, setAnchor] = useState<number | null>(null);
  const between = (a: number, b: number) => periods.slice(Math.min(a, b), Math.max(a, b) + 1);
  const marked = cursor === null ? [] : between(anchor ?? cursor, cursor);
  const tallest = Math.max(1, ...periods.map(({ count }) => count));
  const nameOf = (period?: Period) => (period ? inWords(period.value, unit) : "");
  const clamped = (index: number) => Math.max(0, Math.min(periods.length - 1, index));

  function barAt({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    return clamped(Math.floor(((clientX - left) / width) * periods.length));
  }

  function choose(index: number) {
    const chosen = between(anchor ?? index, index);
    const end = chosen.length > 1 ? `..${chosen.at(-1)?.value}` : "";
    if (chosen.some(({ count }) => count)) replaceFilter(isPeriod, chosen[0]?.where + end);
    setAnchor(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    const here = cursor ?? 0;
    const steps = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: periods.length };
    const next = steps[event.key as keyof typeof steps];
    if (event.key === "Enter" || event.key === " ") choose(here);
    else if (next === undefined || event.altKey || event.metaKey) return;
    else {
      setAnchor(event.shiftKey ? (anchor ?? here) : null);
      setCursor(clamped(next));
    }
    event.preventDefault();
  }

  function leave() {
    setCursor(null);
    setAnchor(null);
  }

  const [first, last] = marked.length ? [marked[0], marked.at(-1)] : [periods[0], periods.at(-1)];
  return (
    <div class="histogram">
      <div
        role="listbox"
        tabIndex={0}
        aria-label="Timeline"
        aria-orientation="horizontal"
        aria-multiselectable
        aria-activedescendant={cursor === null ? undefined : `${id}-${cursor}`}
        title="Press a bar, or drag over several"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setAnchor(event.button ? null : barAt(event));
        }}
        onPointerMove={(event) => setCursor(barAt(event))}
        onPointerUp={(event) => anchor !== null && choose(barAt(event))}
        // The tree above can move the bars from under a resting pointer, while the keys are at work.
        onPointerLeave={({ currentTarget }) => currentTarget.matches(":focus-visible") || leave()}
        onBlur={leave}
        onKeyDown={onKeyDown}
      >
        {periods.map((period, index) => (
          <div
            key={period.value}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={marked.includes(period)}
            aria-label={`${nameOf(period)}: ${amountOf(period)}`}
          >
            {period.count > 0 && (
              <span
                style={{
                  "--height": period.count / tallest,
                  "--vague": period.vague / period.count,
                }}
              />
            )}
          </div>
        ))}
      </div>
      <p class={marked.length ? "" : "muted"} aria-hidden="true">
        <span>{nameOf(first)}</span>
        <span class="clipped">{first && first === last ? amountOf(first) : nameOf(last)}</span>
      </p>
    </div>
  );
}

const amountOf = ({ count, vague }: Period): string =>
  listed(
    (count > vague || !vague) && counted(count - vague, "picture"),
    vague && `${number(vague)} perhaps`,
  );

function inWords(value: string, unit: Timeline["unit"]): string {
  const format = FORMATS[unit];
  if (!format) return value.replace("-", "–");
  const start = new Date(`${value}${"0000-01-01T00:00Z".slice(value.length)}`);
  return start.toLocaleString(undefined, { ...format, timeZone: "UTC" });
}
