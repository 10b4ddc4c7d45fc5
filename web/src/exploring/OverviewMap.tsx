import { useRef } from "preact/hooks";
import { address } from "../api/client";
import { nameOf } from "../api/fields";
import { counted, number } from "../ui/format";
import { isModified } from "../ui/Link";
import { drag } from "./drag";
import type { Cell, Overview, Spot } from "./requests";
import { type Sight, useSight } from "./sight";
import { cellStyle, followArrows } from "./space";
import { canZoom, homeLevel, look, middleOf, turned, vantage, zoom } from "./vantage";

const MARGIN = 3; // cells beyond the edges that are in the document
const ZOOM_KEYS: Record<string, number> = { "+": 1, "=": 1, "-": -1 };

interface Props {
  overview: Overview;
  /** The cell of the picture in focus. */
  focus: Spot | null;
  isBusy: boolean;
}

/** Each level of zoom doubles the map and splits its cells, so that tiles keep their size. */
export function OverviewMap({ overview, focus, isBusy }: Props) {
  const [columns, rows] = turned([overview.columns, overview.rows]);
  const scale = 2 ** Math.max(0, overview.level - homeLevel.value);
  const { open } = vantage.value;
  const ref = useRef<HTMLDivElement>(null);
  const { sight, onScroll } = useSight(ref, columns, isBusy);
  const { left, top, width, height } = sight;

  function onPointerDown(event: PointerEvent & { currentTarget: HTMLElement }) {
    const scroller = event.currentTarget;
    const { scrollLeft, scrollTop } = scroller;
    // Fingers scroll by themselves, and so does the scroll bar.
    if (event.pointerType === "mouse" && event.target !== scroller)
      drag(event, ([x, y]) => scroller.scrollTo(scrollLeft - x, scrollTop - y));
  }
  function onWheel(event: WheelEvent & { currentTarget: HTMLElement }) {
    if (!event.ctrlKey) return; // which a pinch on a touchpad also sets
    event.preventDefault();
    if (isBusy || !event.deltaY) return;
    const map = event.currentTarget.getBoundingClientRect();
    const [x, y] = [(event.clientX - map.x) / map.width, (event.clientY - map.y) / map.height];
    const by = -Math.sign(event.deltaY);
    // What is under the pointer stays there.
    const [across, down] = [left + width / 2 - x, top + height / 2 - y];
    zoom(overview, by, turned([x + across / 2 ** by, y + down / 2 ** by]));
  }
  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    if (event.key === "Escape") return look({ open: null });
    const by = ZOOM_KEYS[event.key];
    if (!by || (isModified(event) && !event.shiftKey)) return followArrows(event);
    if (canZoom(overview, by)) ref.current?.focus(); // since the tiles are about to be replaced
    zoom(overview, by);
  }

  const isWithin = (margin: number) => (cell: Cell) => {
    const [x, y] = turned([cell.column, cell.row]);
    const [across, down] = [x + 0.5 - left * columns, y + 0.5 - top * rows];
    const beyond = Math.max(-across, -down, across - width * columns, down - height * rows);
    return beyond <= margin;
  };
  const cells = overview.cells.filter(isWithin(MARGIN));
  const isAt = (column?: number, row?: number) => (cell: Cell) =>
    cell.column === column && cell.row === row;
  const [opened, focused] = [isAt(...(open ?? [])), isAt(focus?.column, focus?.row)].map((is) =>
    cells.find(is),
  );
  const stop = opened ?? cells.find(isWithin(0)) ?? cells[0];

  function toggle(cell: Cell) {
    if (cell === opened) return look({ open: null });
    // The list of its pictures takes room from the map, and must not cover the cell.
    const middle = middleOf(overview, cell.column, cell.row);
    look({ open: [cell.column, cell.row], ...(open ? {} : { middle }) });
  }

  return (
    <div class="overview-map">
      <div
        ref={ref}
        class="overview-scroller"
        tabIndex={-1}
        {...{ onScroll, onPointerDown, onKeyDown }}
      >
        <section
          class={overview.hits ? "explore-grid searched" : "explore-grid"}
          aria-label="Map of the collection"
          aria-busy={isBusy}
          style={{ "--columns": columns, "--rows": rows, "--scale": scale }}
          onWheel={onWheel}
        >
          {cells.map((cell) => (
            <div
              key={`${overview.level} ${cell.column} ${cell.row}`}
              class={cell.hits ? "explore-tile lit" : "explore-tile"}
              style={cellStyle(...turned([cell.column, cell.row]))}
            >
              <button
                type="button"
                class="thumb"
                title={labelOf(cell)}
                tabIndex={cell === stop ? 0 : -1}
                aria-label={labelOf(cell)}
                aria-expanded={cell === opened}
                aria-current={cell === focused}
                onClick={() => toggle(cell)}
              >
                <img src={address.preview(cell.cover)} alt="" decoding="async" draggable={false} />
              </button>
              <small aria-hidden="true">{number(cell.hits || cell.count)}</small>
            </div>
          ))}
        </section>
      </div>
      {scale > 1 && <Minimap overview={overview} sight={sight} />}
    </div>
  );
}

/** Shows which part is in sight, and where the matches outside it lie. */
function Minimap({ overview, sight }: { overview: Overview; sight: Sight }) {
  const [columns, rows] = turned([overview.columns, overview.rows]);
  const { left, top, width, height } = sight;
  const squares = (cells: Cell[]) =>
    cells.map(({ column, row }) => `M${turned([column, row])}h1v1h-1z`).join("");
  return (
    <svg class="overview-minimap" viewBox={`0 0 ${columns} ${rows}`} aria-hidden="true">
      <path d={squares(overview.cells)} />
      <path class="lit" d={squares(overview.cells.filter((cell) => cell.hits))} />
      <rect x={left * columns} y={top * rows} width={width * columns} height={height * rows} />
    </svg>
  );
}

function labelOf({ count, hits, cover }: Cell): string {
  const matches = hits ? `${counted(hits, "match", "matches")} among ` : "";
  return `${matches}${counted(count, "picture")}, such as ${nameOf(cover)}`;
}
