import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { valuesOf } from "../api/fields";
import type { Item } from "../api/types";
import { listed } from "../ui/format";
import { Icon } from "../ui/Icon";
import type { Cue } from "../video/requests";
import { type Comment, MARKS } from "./requests";
import { commentsOf, lighting, subject, type Words } from "./state";

export const TRANSCRIPTIONS = ["transcription", "text", "subtitles", "speech"];

/** Offsets are in code points, as the server counts. */
interface Place {
  start: number;
  end: number;
  comment: Comment;
}

const lengthOf = (text: string) => [...text].length;

const placeOf = (comment: Comment, start: number): Place => ({
  start,
  end: start + lengthOf(comment.span?.current ?? ""),
  comment,
});

/** A field's running text with its marks. Selecting words offers to mark them. */
export function Passage({ item, field }: { item: Item; field: string }) {
  const [selected, setSelected] = useState<Words | null>(null);
  useEffect(() => {
    const follow = () => setSelected(selectedWords());
    document.addEventListener("selectionchange", follow);
    return () => document.removeEventListener("selectionchange", follow);
  }, []);

  const text = valuesOf(item, field).join("\n");
  const places = commentsOf(item).flatMap((comment) => {
    const { offset = null, current } = comment.span?.field === field ? comment.span : {};
    if (offset === null) return [];
    // A document's transcription is its pages' too, unless they have their own.
    const place = placeOf(comment, offset);
    const isHere =
      comment.item === item.id ||
      (comment.start === null && [...text].slice(place.start, place.end).join("") === current);
    return isHere ? [place] : [];
  });
  return (
    <>
      <p dir="auto" data-passage={field}>
        {withMarks(text, places)}
      </p>
      {selected?.field === field && may.value.edit && (
        <button
          type="button"
          class="button primary mark-words"
          onPointerDown={(event) => event.preventDefault()} // or the selection would end first
          onClick={() => {
            subject.value = { on: "words", ...selected };
            getSelection()?.removeAllRanges();
          }}
        >
          <Icon name="tag" />
          Mark or comment
        </button>
      )}
    </>
  );
}

/** A line of a transcript, with the marks that were made on it. */
export function MarkedCue({ item, cue }: { item: Item; cue: Cue }) {
  const places = commentsOf(item).flatMap((comment) => {
    const isDuring = (comment.start ?? 0) < cue.end && cue.start < (comment.end ?? 0);
    const index = isDuring && comment.span?.current ? cue.text.indexOf(comment.span.current) : -1;
    return index < 0 ? [] : [placeOf(comment, lengthOf(cue.text.slice(0, index)))];
  });
  return <span dir="auto">{withMarks(cue.text, places)}</span>;
}

export function selectedWords(): Words | null {
  const selection = getSelection();
  if (!selection?.rangeCount) return null;
  const range = selection.getRangeAt(0).cloneRange();
  const passage = range.startContainer.parentElement?.closest<HTMLElement>("[data-passage]");
  if (!passage) return null;
  if (!passage.contains(range.endContainer)) range.setEnd(passage, passage.childNodes.length);
  const words = range.toString();
  range.setStart(passage, 0);
  const offset = lengthOf(range.toString()) - lengthOf(words.trimStart());
  return words.trim() ? { quote: words.trim(), field: passage.dataset.passage, offset } : null;
}

/** Where spans overlap, the shortest shows. */
function withMarks(text: string, places: Place[]): ComponentChildren {
  if (!places.length) return text;
  const letters = [...text];
  const shortestFirst = places.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const cuts = [...new Set([0, ...places.flatMap(({ start, end }) => [start, end])])];
  return cuts
    .sort((a, b) => a - b)
    .map((from, index) => {
      const part = letters.slice(from, cuts[index + 1]).join("");
      const { comment } = shortestFirst.find(({ start, end }) => start <= from && from < end) ?? {};
      if (!comment) return part;
      const title = listed(comment.mark && `${MARKS[comment.mark]}: ${comment.name}`, comment.text);
      return (
        <mark
          key={from}
          class={`marked ${comment.mark ?? ""}`}
          title={title}
          {...lighting(comment)}
        >
          {part}
        </mark>
      );
    });
}
