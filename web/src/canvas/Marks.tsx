import { pathData } from "../drawing/geometry";
import { addressOf } from "../drawing/layers";
import { type Drawing, edgesOf, LINE_WIDTH, marksOf, pathsOf } from "../drawing/model";

/** A drawing, inside an `svg` whose view box is its size. */
export function Marks({ drawing }: { drawing: Drawing }) {
  const [width, height] = drawing.size;
  const { paper } = drawing;
  const image = paper && (
    <image href={addressOf(paper)} width={width} height={height} preserveAspectRatio="none" />
  );
  return (
    <g class="marks">
      {paper?.type === "paint" && image}
      {marksOf(drawing, "patch").map(({ paths, colour }, index) => (
        <path key={index} class="patch" d={pathData(paths)} fill={colour} />
      ))}
      {paper?.type === "sketch" && image}
      <path class="ink" d={pathData(pathsOf(marksOf(drawing, "line")))} stroke-width={LINE_WIDTH} />
      {[...marksOf(drawing, "unknown"), ...marksOf(drawing, "unwanted")].map((area, index) => (
        <path key={index} class={`area ${area.kind}`} d={pathData(edgesOf(area))} />
      ))}
    </g>
  );
}
