import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cornersOf, type Point, pathData } from "../drawing/geometry";
import { extentOf, isBlank, marksOf } from "../drawing/model";
import { Icon } from "../ui/Icon";
import { claimTouch } from "../ui/touch";
import { Marks } from "./Marks";
import { usePointing } from "./pointing";
import { RadialMenu } from "./RadialMenu";
import { type Frame, frameOf } from "./selection";
import { useSteering } from "./steering";
import { colour, type Scene, scene, tool, widths } from "./tools";

export function Surface() {
  const { drawing, trail } = scene.value;
  const [width, height] = drawing.size;
  const frame = frameOf(scene.value);
  const menuAt = useSignal<Point | null>(null);
  const pointing = usePointing((at) => {
    menuAt.value ??= at;
  });
  const steering = useSteering();
  const cursor = steering.cursor.value;
  const surface = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!menuAt.value) surface.current?.focus({ preventScroll: true });
  }, [menuAt.value]);

  return (
    <div class="easel">
      <div
        ref={surface}
        class="surface"
        role="application"
        aria-label="Canvas"
        aria-description="Arrow keys move the cursor or the selection. Space presses and lifts."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
        tabIndex={0}
        data-tool={tool.value}
        inert={menuAt.value !== null}
        style={{ "--aspect": width / height }}
        onTouchMove={claimTouch}
        {...pointing}
        {...steering.handlers}
      >
        <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
          <Marks drawing={drawing} />
          {(["unknown", "unwanted"] as const).flatMap((kind) =>
            marksOf(drawing, kind).map((area) => {
              const [x, y] = extentOf(area);
              return (
                <text key={`${kind} ${x} ${y}`} class={kind} x={x + 8} y={y + 22}>
                  {kind}
                </text>
              );
            }),
          )}
          {trail && <Trail {...trail} />}
          {frame && <Handles {...frame} />}
          {cursor && <circle class="cursor" cx={cursor[0]} cy={cursor[1]} r={7} />}
        </svg>
        {isBlank(drawing) && !trail && (
          <div class="invitation">
            <Icon name="draw" />
            <strong>Draw or paint what you remember</strong>
            <span>Results follow each stroke. Or drop a photo here, or a drawing on paper.</span>
          </div>
        )}
      </div>
      {menuAt.value && (
        <RadialMenu
          at={menuAt.value}
          onClose={() => {
            menuAt.value = null;
          }}
        />
      )}
    </div>
  );
}

function Trail({ tool, path }: NonNullable<Scene["trail"]>) {
  if (tool === "select") return <path class="frame" d={`${pathData([path])}z`} />;
  const stroke = tool === "brush" ? colour.value : "#f5f6f4";
  return <path class="trail" d={pathData([path])} stroke={stroke} stroke-width={widths[tool]} />;
}

function Handles({ box, knob }: Frame) {
  const corners = cornersOf(box);
  return (
    <>
      <path class="frame" d={`${pathData([corners])}zM${knob}V${box[1]}`} />
      {corners.map(([x, y], index) => (
        <rect key={index} class="handle" x={x - 7} y={y - 7} width={14} height={14} rx={3} />
      ))}
      <circle class="handle knob" cx={knob[0]} cy={knob[1]} r={8} />
    </>
  );
}
