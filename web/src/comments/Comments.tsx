import "./comments.css";
import { useEffect, useRef } from "preact/hooks";
import { may } from "../accounts/account";
import type { Item } from "../api/types";
import { reruns } from "../state/results";
import { route } from "../state/route";
import { Icon, type IconName } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { isRecorded } from "../video/time";
import { CommentCard } from "./CommentCard";
import { NewCommentForm } from "./NewCommentForm";
import { selectedWords, TRANSCRIPTIONS } from "./Passage";
import {
  commentsOf,
  loadComments,
  loadingComments,
  numberOf,
  type Subject,
  subject,
} from "./state";

export function Comments({ item }: { item: Item }) {
  // An edited transcription moves the spans, and comes as new fields.
  useEffect(() => void loadComments(item), [item.id, item.fields.transcription, reruns.value]);
  const section = useRef<HTMLElement>(null);
  const stop = () => {
    subject.value = null;
  };
  useEffect(() => stop, [item.id]);

  const comments = commentsOf(item);
  if (!(comments.length || may.value.edit)) return <Failure of={loadingComments} />;
  function close() {
    stop();
    section.current?.focus({ preventScroll: true });
  }
  return (
    <section ref={section} class="comments" aria-label="Comments" tabIndex={-1}>
      {comments.length > 0 && (
        <>
          <h3>Comments</h3>
          <ul>
            {comments.map((comment) => (
              <CommentCard
                key={comment.id}
                item={item}
                comment={comment}
                number={numberOf(comment, comments)}
              />
            ))}
          </ul>
        </>
      )}
      <Failure of={loadingComments} />
      {subject.value ? (
        <NewCommentForm
          key={JSON.stringify(subject.value)}
          item={item}
          about={subject.value}
          onClose={close}
        />
      ) : (
        may.value.edit && <Starters item={item} />
      )}
    </section>
  );
}

function Starters({ item }: { item: Item }) {
  const isViewed = route.value.view !== null;
  const hasWords = TRANSCRIPTIONS.some((field) => field in item.fields);
  const starter = (label: string, about: () => Subject, icon?: IconName) => (
    <button
      type="button"
      class="button outlined"
      onClick={() => {
        subject.value = about();
      }}
    >
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
  return (
    <div class="comment-starters">
      {starter("Comment", () => ({ on: "item" }), "comment")}
      {isViewed &&
        !["audio", "unit"].includes(item.kind) &&
        starter("On a region", () => ({ on: "region" }))}
      {isViewed && isRecorded(item) && starter("On a time", () => ({ on: "time" }))}
      {hasWords && starter("On words", () => ({ on: "words", quote: "", ...selectedWords() }))}
    </div>
  );
}
