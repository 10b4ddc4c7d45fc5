import { address } from "../api/client";
import { withoutPicture } from "../drawing/model";
import { commit, drawing } from "../state/drawing";
import type { Example } from "../state/route";
import { Slider } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { takeAsPaper, trace } from "./importing";

/** The picture on the canvas: a photo that was traced, or a drawing that is used as it is. */
export function PictureBar() {
  const { paper, photo } = drawing.value;
  const source: Example | undefined = paper ? { type: "upload", id: paper } : photo?.source;
  if (!source) return null;
  return (
    <div class="picture-bar">
      <img src={address.example(source)} alt="" />
      {photo ? (
        <Slider label="Detail" value={photo.detail} onChange={(detail) => trace(source, detail)} />
      ) : (
        <span>Searched for as a drawing</span>
      )}
      {source.type === "upload" && (
        <button
          type="button"
          class="link"
          onClick={() => (paper ? trace(source) : takeAsPaper(source.id))}
        >
          {paper ? "Trace it" : "It is a drawing"}
        </button>
      )}
      <IconButton
        icon="close"
        label="Take the picture off the canvas"
        onClick={() => commit(withoutPicture(drawing.value))}
      />
    </div>
  );
}
