import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import type { Point } from "./api";
import { type Area, boundsOf, distance } from "./areas";
import type { Atlas } from "./atlas";

export type Tool = Area["type"];

export const TOOLS = {
  within: { icon: "rectangle", label: "Rectangle", hint: "Click two opposite corners" },
  near: { icon: "ellipse", label: "Circle", hint: "Click the middle, then the edge" },
  along: { icon: "draw", label: "Path", hint: "Click along the way" },
} as const;

const WIDTHS = [20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];

interface Props {
  atlas: Atlas;
  tool: Tool;
  onDone: (area: Area | null) => void;
}

/** Draws an area, point by point, and says what to do next. */
export function AreaDrawing({ atlas, tool, onDone }: Props) {
  const [points, setPoints] = useState<Point[]>([]);
  const [metres, setMetres] = useState(() => usualWidth(atlas));

  function areaThrough(corners: Point[]): Area {
    const [first, last] = [corners[0], corners.at(-1)] as [Point, Point];
    if (tool === "within") return { type: tool, bounds: boundsOf(corners) };
    if (tool === "along") return { type: tool, points: corners, metres };
    return { type: tool, points: [first], metres: atlas.metresBetween(first, last) };
  }

  useLayoutEffect(() => {
    const preview = (...more: Point[]) =>
      atlas.showAreas(points.length ? [areaThrough([...points, ...more])] : []);
    const cancelOnEscape = ({ key }: KeyboardEvent) => key === "Escape" && onDone(null);
    preview();
    addEventListener("keydown", cancelOnEscape);
    const stops = [
      atlas.onHover(preview),
      atlas.onMoved(() => preview(atlas.middle)),
      atlas.onPick((point) => {
        if (tool !== "along" && points.length) onDone(areaThrough([...points, point]));
        else setPoints([...points, point]);
      }),
      () => removeEventListener("keydown", cancelOnEscape),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [points, metres]);

  return (
    <div class="map-card map-prompt">
      <Icon name={TOOLS[tool].icon} />
      <span role="status">{TOOLS[tool].hint}</span>
      {tool === "along" && (
        <>
          <select
            aria-label="Distance from the path"
            value={metres}
            onChange={({ currentTarget }) => setMetres(Number(currentTarget.value))}
          >
            {WIDTHS.map((width) => (
              <option key={width} value={width}>
                within {distance(width)}
              </option>
            ))}
          </select>
          <button
            type="button"
            class="button primary"
            disabled={points.length < 2}
            onClick={() => onDone(areaThrough(points))}
          >
            Done
          </button>
        </>
      )}
      <button type="button" class="button" onClick={() => onDone(null)}>
        Cancel
      </button>
    </div>
  );
}

function usualWidth(atlas: Atlas): number {
  const [south, west, north] = atlas.bounds();
  const height = atlas.metresBetween([south, west], [north, west]);
  return WIDTHS.findLast((width) => width <= height / 20) ?? Math.min(...WIDTHS);
}
