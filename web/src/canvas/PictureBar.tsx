import { address } from "../api/client";
import { withoutPicture } from "../drawing/model";
import { commit, drawing } from "../state/drawing";
import type { Example } from "../state/route";
import { Slider } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { takeAsPaper, trace } from "./importing";

const NOUNS = { sketch: "drawing", paint: "painting" };

/** The picture on the canvas: a photo that was traced, a drawing or a painting. */
export function PictureBar() {
  const { paper, photo } = drawing.value;
  if (!paper && !photo) return null;
  const source: Example | undefined = paper?.upload
    ? { type: "upload", id: paper.upload }
    : photo?.source;
  const others = (["sketch", "paint"] as const).filter((type) => type !== paper?.type);
  return (
    <div class="picture-bar">
      {source && <img src={address.example(source)} alt="" />}
      {photo && (
        <Slider
          label="Detail"
          value={photo.detail}
          onChange={(detail) => trace(photo.source, detail)}
        />
      )}
      {paper && <span>Searched for as a {NOUNS[paper.type]}</span>}
      {paper && source && (
        <button type="button" class="link" onClick={() => trace(source)}>
          Trace it
        </button>
      )}
      {source?.type === "upload" &&
        others.map((type) => (
          <button
            key={type}
            type="button"
            class="link"
            onClick={() => takeAsPaper(source.id, type)}
          >
            It is a {NOUNS[type]}
          </button>
        ))}
      <IconButton
        icon="close"
        label="Take the picture off the canvas"
        onClick={() => commit(withoutPicture(drawing.value))}
      />
    </div>
  );
}
