import { address } from "../api/client";
import { pathData } from "../drawing/geometry";
import { type Drawing, edgesOf, LINE_WIDTH, marksOf, pathsOf } from "../drawing/model";

/** A drawing, inside an `svg` whose view box is its size. */
export function Marks({ drawing }: { drawing: Drawing }) {
  const [width, height] = drawing.size;
  return (
    <g class="marks">
      {drawing.paper && (
        <image
          href={address.upload(drawing.paper)}
          width={width}
          height={height}
          preserveAspectRatio="none"
        />
      )}
      {marksOf(drawing, "patch").map(({ paths, colour }, index) => (
        <path key={index} class="patch" d={pathData(paths)} fill={colour} />
      ))}
      <path class="ink" d={pathData(pathsOf(marksOf(drawing, "line")))} stroke-width={LINE_WIDTH} />
      {[...marksOf(drawing, "unknown"), ...marksOf(drawing, "unwanted")].map((area, index) => (
        <path key={index} class={`area ${area.kind}`} d={pathData(edgesOf(area))} />
      ))}
    </g>
  );
}
