import { useState } from "preact/hooks";
import { account, may } from "../accounts/account";
import type { Item } from "../api/types";
import { equalTo, quoted } from "../state/query";
import { HOME } from "../state/route";
import { Confirm } from "../ui/Confirm";
import { listed } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { clock, media, seek } from "../video/time";
import { CommentForm } from "./CommentForm";
import { type Comment, commentsApi, MARKS } from "./requests";
import { lighting, lit, loadComments } from "./state";

interface Props {
  item: Item;
  comment: Comment;
  /** Of its box; 0 if it has none. */
  number: number;
}

export function CommentCard({ item, comment, number }: Props) {
  const [doing, setDoing] = useState<"edit" | "delete" | null>(null);
  const { id, text, author, created, edited, span } = comment;
  const isOwn = may.value.edit && (account.value === null || account.value.name === author);
  const close = () => setDoing(null);
  const light = () => {
    lit.value = id;
  };
  return (
    <li data-comment={id} tabIndex={-1} onFocusIn={light} {...lighting(comment)}>
      <header>
        {number > 0 && <b class="comment-number">{number}</b>}
        <Time of={comment} />
        <small class="muted" title={new Date(created).toLocaleString()}>
          {listed(author, day(created), edited && "edited")}
        </small>
        {isOwn && (
          <IconButton icon="pen" label="Change the comment" onClick={() => setDoing("edit")} />
        )}
        {(isOwn || may.value.manage) && (
          <IconButton icon="bin" label="Delete the comment" onClick={() => setDoing("delete")} />
        )}
      </header>
      {span && (span.current !== span.quote || span.quote !== comment.name) && (
        <blockquote dir="auto">
          {span.current ?? <s>{span.quote}</s>}
          {span.current !== span.quote && (
            <small class="muted">
              {span.current === null ? "No longer in the text" : `Was “${span.quote}”`}
            </small>
          )}
        </blockquote>
      )}
      {doing === "edit" ? (
        <CommentForm
          comment={comment}
          canMark={Boolean(span || comment.box || comment.start !== null || comment.mark)}
          onSave={async (wording, signal) => {
            await commentsApi.edit(id, wording, signal);
            await loadComments(item);
          }}
          onClose={close}
        />
      ) : (
        <>
          <Marked comment={comment} />
          {text && <p dir="auto">{text}</p>}
        </>
      )}
      {doing === "delete" && (
        <Confirm
          verb="Delete"
          work={(signal) => commentsApi.remove(id, signal).then(() => loadComments(item))}
          onClose={close}
        >
          Delete this comment?
        </Confirm>
      )}
    </li>
  );
}

const day = (time: string) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

function Time({ of: { start, end } }: { of: Comment }) {
  if (start === null || end === null) return null;
  const shown = [...new Set([clock(start), clock(end)])].join("–");
  if (!media.value) return <time>{shown}</time>;
  return (
    <button type="button" class="link" title="Play from here" onClick={() => seek(start)}>
      {shown}
    </button>
  );
}

/** It leads to all the items that mention the same. */
function Marked({ comment: { mark, name } }: { comment: Comment }) {
  if (!mark || !name) return null;
  const filter = mark === "date" ? `mentioned_date:${quoted(name)}` : equalTo(mark, name);
  return (
    <Link class={`marked ${mark}`} to={{ ...HOME, filters: [filter] }}>
      {MARKS[mark]}: {name}
    </Link>
  );
}
