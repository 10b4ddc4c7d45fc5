import "./sharing.css";
import { useEffect, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { ask, get, send } from "../api/client";
import { useTask } from "../api/task";
import type { Schemas } from "../api/types";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";

type Share = Schemas["Share"];

/** Makes, copies and revokes the link with which IIIF viewers open an album, a unit or an item. */
export function ShareLink({ id }: { id: number }) {
  return may.value.manage ? <Controls key={id} id={id} /> : null;
}

function Controls({ id }: { id: number }) {
  const [share, setShare] = useState<Share>();
  const [said, setSaid] = useState("");
  const working = useTask();
  useEffect(() => {
    working.run(async (signal) => {
      const shares = await get<Share[]>("/shares", signal);
      setShare(shares.find((each) => each.id === id));
    });
  }, []);

  async function copy() {
    const made = await ask<Share>("PUT", `/shares/${id}`, {});
    setShare(made);
    try {
      await navigator.clipboard.writeText(addressOf(made));
      setSaid("Copied.");
    } catch {
      setSaid("Copy the link from the box."); // a page without HTTPS has no clipboard
    }
  }

  const setFull = (full: boolean) =>
    working.run(() => ask<Share>("PUT", `/shares/${id}`, { full }).then(setShare));

  async function revoke() {
    await send("DELETE", `/shares/${id}`);
    setShare(undefined);
    setSaid("The link no longer works.");
  }

  return (
    <section class="share-link" aria-label="IIIF link">
      {share && (
        <input
          class="field"
          aria-label="Address of the manifest"
          readOnly
          value={addressOf(share)}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <button type="button" class="button outlined" onClick={() => working.run(copy)}>
        <Icon name="copies" />
        Copy IIIF link
      </button>
      {share && (
        <button type="button" class="button" onClick={() => working.run(revoke)}>
          Stop sharing
        </button>
      )}
      {share && (
        <label>
          <input
            type="checkbox"
            checked={share.full}
            onChange={(event) => setFull(event.currentTarget.checked)}
          />
          Full size and whole descriptions
        </label>
      )}
      <p class="muted">
        <b role="status">{said}</b> Anyone who has the link and can reach this server sees{" "}
        {share?.full === false ? "previews and published fields" : "these pictures"} in viewers such
        as Mirador.
      </p>
      <Failure of={working} />
    </section>
  );
}

const addressOf = ({ path }: Share) => location.origin + path;
