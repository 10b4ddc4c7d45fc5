import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import type { Status } from "../api/types";
import { Confirm } from "../ui/Confirm";
import { counted, listed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { Tag } from "../ui/Tag";
import { AddFolder } from "./AddFolder";
import { include, prune, remove } from "./requests";

type Root = Status["roots"][number];

export function Folders({ roots, gone }: Pick<Status, "roots" | "gone">) {
  return (
    <section aria-label="Folders">
      <ul>
        {roots.map((root) => (
          <Folder key={root.path} root={root} />
        ))}
      </ul>
      <AddFolder />
      {gone > 0 && <Gone count={gone} />}
    </section>
  );
}

function Folder({ root: { path, files, offline, excludes } }: { root: Root }) {
  const [asked, setAsked] = useState<"pattern" | "removal" | null>(null);
  const changing = useTask();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), [asked]);

  function exclude(event: SubmitEvent) {
    event.preventDefault();
    const pattern = field.current?.value.trim() ?? "";
    changing.run(async (signal) => {
      await include(path, { exclude: [pattern] }, signal);
      setAsked(null);
    });
  }

  const unexclude = (pattern: string) =>
    changing.run((signal) => include(path, { unexclude: [pattern] }, signal));

  return (
    <li>
      <div class="setting">
        <Icon name={offline ? "warning" : "folder"} />
        <div>
          <p class="setting-path">{path}</p>
          <p class="muted">{listed(counted(files, "file"), offline && files && "offline")}</p>
        </div>
        <button
          type="button"
          class="button"
          aria-expanded={asked === "pattern"}
          onClick={() => setAsked(asked === "pattern" ? null : "pattern")}
        >
          Leave out…
        </button>
        <IconButton icon="bin" label={`Remove ${path}`} onClick={() => setAsked("removal")} />
      </div>
      {excludes.length > 0 && (
        <p class="exclusions">
          <span class="muted">Left out:</span>
          {excludes.map((pattern) => (
            <Tag
              key={pattern}
              removal={`Stop leaving out ${pattern}`}
              onRemove={() => unexclude(pattern)}
            >
              <code>{pattern}</code>
            </Tag>
          ))}
        </p>
      )}
      {asked === "pattern" && (
        <form class="add-folder" onSubmit={exclude}>
          <input
            ref={field}
            class="field"
            aria-label="Name or pattern"
            placeholder="Screenshot*"
            required
            pattern=".*\S.*"
            autocapitalize="off"
            spellcheck={false}
          />
          <button type="submit" class="button primary" disabled={changing.isRunning.value}>
            Leave it out
          </button>
          <p class="muted">The name of a file or folder in here. A * stands for any letters.</p>
        </form>
      )}
      {asked === "removal" && (
        <Confirm
          verb="Remove from the library"
          work={(signal) => remove(path, signal)}
          onClose={() => setAsked(null)}
        >
          This erases the previews and the index of {counted(files, "file")}. The files themselves
          are not touched, and what you wrote about them returns if you add them again.
        </Confirm>
      )}
      <Failure of={changing} />
    </li>
  );
}

function Gone({ count }: { count: number }) {
  const [isAsked, setAsked] = useState(false);
  return (
    <>
      <div class="setting gone">
        <p class="muted">
          The library still remembers {counted(count, "file")} that went missing or got left out.
        </p>
        <button type="button" class="button" onClick={() => setAsked(true)}>
          Forget…
        </button>
      </div>
      {isAsked && (
        <Confirm verb="Forget for good" work={prune} onClose={() => setAsked(false)}>
          This erases their previews, their places in albums and all that you wrote about them. It
          cannot be undone. Files on drives that are offline stay.
        </Confirm>
      )}
    </>
  );
}
