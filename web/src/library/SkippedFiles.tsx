import { useState } from "preact/hooks";
import { api } from "../api/client";
import { useReply } from "../api/reply";
import { counted, number, sentence } from "../ui/format";
import { Failure } from "../ui/messages";

const SHORT_LIST = 3;
const MORE_AT_ONCE = 100;

/** By reason, so that a thousand videos cannot hide one damaged scan. */
export function SkippedFiles({ count }: { count: number }) {
  const [files, loading] = useReply(api.skipped, [count]);
  const [limit, setLimit] = useState(MORE_AT_ONCE);

  const groups = new Map<string, string[]>();
  for (const { path, reason } of files ?? [])
    groups.get(reason)?.push(path) ?? groups.set(reason, [path]);
  return (
    <section>
      <h3>{counted(count, "skipped file")}</h3>
      <p class="muted">Each is tried again when it changes.</p>
      <Failure of={loading} />
      <ul class="skipped">
        {[...groups].slice(0, limit).map(([reason, paths]) => (
          <Group key={reason} reason={reason} paths={paths} />
        ))}
      </ul>
      {groups.size > limit && (
        <button type="button" class="link" onClick={() => setLimit(2 * limit)}>
          {counted(groups.size - limit, "more reason")}
        </button>
      )}
    </section>
  );
}

function Group({ reason, paths }: { reason: string; paths: string[] }) {
  const [limit, setLimit] = useState(SHORT_LIST);
  return (
    <li>
      {sentence(reason)}
      {paths.slice(0, limit).map((path) => (
        <p key={path} class="muted">
          {path}
        </p>
      ))}
      {paths.length > limit && (
        <button type="button" class="link" onClick={() => setLimit(2 * limit + MORE_AT_ONCE)}>
          {number(paths.length - limit)} more
        </button>
      )}
    </li>
  );
}
