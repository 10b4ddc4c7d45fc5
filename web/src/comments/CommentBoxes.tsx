import type { Item } from "../api/types";
import { placeOf, sizeOf } from "../regions/boxes";
import { Frame } from "../regions/Frame";
import { marked } from "../regions/marking";
import type { Box } from "../state/route";
import { now } from "../video/time";
import type { Comment } from "./requests";
import { commentsOf, lighting, numberOf, reveal } from "./state";

const LINGERING = 1; // seconds for which the box of an instant stays

const isNow = ({ start, end }: Comment) =>
  start === null || (start <= now.value && now.value < Math.max(end ?? 0, start + LINGERING));

/** The regions that have comments. Over a video, each comes and goes with its time. */
export function CommentBoxes({ item }: { item: Item }) {
  const all = commentsOf(item);
  const shown = all.filter(
    (comment) =>
      comment.box &&
      (comment.start !== null || comment.item === item.id || item.kind === "shot") &&
      isNow(comment),
  );
  if (!shown.length || marked.value) return null;
  return (
    <Frame item={item}>
      {shown.map((comment) => (
        <span
          key={comment.id}
          class="comment-box"
          style={placeOf(comment.box as Box, sizeOf(item))}
          {...lighting(comment)}
        >
          <button
            type="button"
            class="comment-number"
            title={comment.text || comment.name || ""}
            aria-label={`Comment ${numberOf(comment, all)}`}
            onPointerDown={(event) => event.stopPropagation()}
            onClick={() => reveal(comment)}
          >
            {numberOf(comment, all)}
          </button>
        </span>
      ))}
    </Frame>
  );
}
