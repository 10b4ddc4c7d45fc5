import "./duplicates.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { search } from "../state/results";
import { go, route } from "../state/route";
import { counted, number, sentence } from "../ui/format";
import { Failure, Note, Placeholder } from "../ui/messages";
import { duplicates, type Review } from "./api";
import { GroupCard } from "./GroupCard";
import { type Searching, useSearching } from "./search";

const TABS = { "": "Duplicates", dismissed: "Not duplicates" };

export function DuplicatesView() {
  const searching = useSearching();
  const isDismissed = route.value.at === "dismissed";
  const where = search.value.where ?? "";
  return (
    <main class="results duplicates">
      <Groups key={`${isDismissed} ${where}`} {...{ where, isDismissed, searching }} />
    </main>
  );
}

interface Props {
  where: string;
  isDismissed: boolean;
  searching: Searching;
}

function Groups({ where, isDismissed, searching }: Props) {
  const loading = useTask();
  const [review, setReview] = useState<(Review & { asOf: number }) | null>(null);
  const isInUse = useRef(false);
  const { finished } = searching;

  function load(after = 0) {
    isInUse.current = after > 0;
    loading.run(async (signal) => {
      const more = await duplicates.review(where, isDismissed, after, signal);
      setReview((shown) =>
        shown && after
          ? { ...more, groups: [...shown.groups, ...more.groups], asOf: shown.asOf }
          : { ...more, asOf: finished },
      );
    });
  }
  // A search that ends must not move what someone is working on.
  useEffect(() => void (isInUse.current || load()), [finished]);

  function recount() {
    isInUse.current = true;
    loading.run(async (signal) => {
      const { total, extra } = await duplicates.review(where, isDismissed, 2 ** 53, signal);
      setReview((shown) => shown && { ...shown, total, extra });
    });
  }

  const next = review?.next;
  return (
    <>
      <div class="summary">
        <h1>{review?.groups.length ? headline(review, isDismissed) : "Duplicates"}</h1>
        <div class="sorts">
          {Object.entries(TABS).map(([at, label]) => (
            <button
              key={at}
              type="button"
              aria-pressed={isDismissed === Boolean(at)}
              onClick={() => go({ at })}
            >
              {label}
            </button>
          ))}
        </div>
      </div>
      <div class="remarks">
        <SearchState {...searching} />
        {review && review.asOf !== finished && isInUse.current && (
          <p role="status">
            The search has finished.{" "}
            <button type="button" class="link" onClick={() => load()}>
              Show what it found
            </button>
          </p>
        )}
        {review?.notice && <Note>{sentence(review.notice)}</Note>}
        {Boolean(review?.groups.length) && (
          <p class="muted">
            Nothing here deletes or changes a file. Findsight remembers what you mark.
          </p>
        )}
      </div>
      <div class="copy-groups">
        {review?.groups.map((group) => (
          <GroupCard key={`${review.asOf} ${group.key}`} found={group} onMarked={recount} />
        ))}
      </div>
      {review?.groups.length === 0 && review.asOf === finished && (
        <Nothing {...{ where, isDismissed, searching }} />
      )}
      <Failure of={loading} />
      {next && <More key={next} onWanted={() => load(next)} />}
    </>
  );
}

function headline({ total, extra }: Review, isDismissed: boolean): string {
  if (isDismissed) return `${counted(total, "group")} with pictures set apart`;
  return `${counted(total, "group")}, ${counted(extra, "extra copy", "extra copies")}`;
}

function SearchState({ state, task, start, stop }: Searching) {
  if (state?.progress) {
    const { done, total } = state.progress;
    return (
      <div class="copy-search">
        <span role="status">
          Looking for copies{total ? ` among ${number(total)} pictures` : ""}
        </span>
        <progress aria-label="Search for copies" max={total || 1} {...(total && { value: done })} />
        <button type="button" class="button" onClick={stop}>
          Stop
        </button>
      </div>
    );
  }
  if (!task.error.value && (!state || state.current)) return null;
  const fault = task.error.value?.message ?? state?.error;
  return (
    <div class="copy-search">
      <span role="status">
        {fault ? sentence(`the search failed: ${fault}`) : "Some pictures are not compared yet."}
      </span>
      <button type="button" class="button" onClick={start}>
        Search now
      </button>
    </div>
  );
}

function Nothing({ where, isDismissed, searching: { state } }: Props) {
  if (isDismissed)
    return (
      <Placeholder icon="copies" title="Nothing is set apart">
        <p>What you mark as “Not a duplicate” is listed here, where you can undo that.</p>
      </Placeholder>
    );
  if (!state?.current)
    return (
      <Placeholder icon="copies" title="Copies will appear here">
        <p>Resized, cropped, framed, mirrored, turned and retouched copies are found too.</p>
        {state?.progress && <p>You can go on browsing: the search carries on.</p>}
      </Placeholder>
    );
  return (
    <Placeholder icon="check" title="No duplicates">
      <p>
        {where
          ? "No two pictures that pass the filters are copies. Remove a filter to look further."
          : "Every picture is here only once. Other shots of the same scene do not count."}
      </p>
    </Placeholder>
  );
}

/** Presses itself when it comes into view. */
function More({ onWanted }: { onWanted: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const watcher = new IntersectionObserver(([seen]) => seen?.isIntersecting && onWanted());
    if (button.current) watcher.observe(button.current);
    return () => watcher.disconnect();
  }, []);
  return (
    <button ref={button} type="button" class="button more-groups" onClick={onWanted}>
      Show more groups
    </button>
  );
}
