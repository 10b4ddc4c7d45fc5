import { useLayoutEffect, useState } from "preact/hooks";
import { ApiError } from "../api/client";
import type { Item } from "../api/types";
import { borrowLasso, marked } from "../regions/marking";
import type { Span } from "../video/requests";
import { SpanFields, secondsOf, timesOf } from "../video/SpanFields";
import { media, now } from "../video/time";
import { CommentForm, type Wording } from "./CommentForm";
import { commentsApi, type NewComment } from "./requests";
import { loadComments, type Subject } from "./state";

interface Props {
  item: Item;
  about: Subject;
  onClose: () => void;
}

const focusText = () => document.querySelector<HTMLElement>(".comment-form textarea")?.focus();

export function NewCommentForm({ item, about, onClose }: Props) {
  const selected = about.on === "words" ? about.quote : "";
  const [quote, setQuote] = useState(selected);
  const [times, setTimes] = useState(() => timesOf({ start: now.peek(), end: now.peek() }, 1));
  useLayoutEffect(() => {
    if (about.on === "time") media.value?.pause();
    return about.on === "region" ? borrowLasso(focusText, onClose) : undefined;
  }, []);

  function target(): NewComment {
    if (about.on === "time") return atLeastAnInstant(secondsOf(times));
    if (about.on === "words") return { quote, field: about.field, offset: about.offset };
    const box = marked.value?.[0];
    if (about.on === "region" && !box) throw new ApiError("first drag a box on the picture");
    return about.on === "region" ? { box } : {};
  }

  async function save({ text, mark, name }: Wording, signal: AbortSignal) {
    await commentsApi.add(item.id, { ...target(), text, mark: mark || null, name }, signal);
    await loadComments(item);
  }

  return (
    <CommentForm canMark={about.on !== "item"} quote={quote} onSave={save} onClose={onClose}>
      {about.on === "region" && <p class="muted region-hint">On the box in the picture.</p>}
      {about.on === "time" && (
        <div class="comment-times">
          <SpanFields times={times} decimals={1} onChange={setTimes} />
        </div>
      )}
      {selected && <blockquote dir="auto">{selected}</blockquote>}
      {about.on === "words" && !selected && (
        <label>
          Words, as they stand in the text
          <input
            class="field"
            required
            value={quote}
            onInput={({ currentTarget }) => setQuote(currentTarget.value)}
          />
        </label>
      )}
    </CommentForm>
  );
}

/** Moving only the start past the end means that instant. */
const atLeastAnInstant = ({ start, end }: Span): Span => ({ start, end: Math.max(start, end) });
