import { useEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { ShareLink } from "../sharing/ShareLink";
import { Confirm } from "../ui/Confirm";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet } from "../ui/overlays";
import { Arrangement, moved } from "./Arrangement";
import { loadAlbums, replaceFilter, restore, showChange } from "./albumState";
import { NameForm } from "./NameForm";
import { type Album, albumApi } from "./requests";
import { loadSavedSearches } from "./saved";

export function EditAlbum({ album }: { album: Album }) {
  const [ids, setIds] = useState<number[] | null>(null);
  const [isDeleting, setDeleting] = useState(false);
  const [earlier, setEarlier] = useState<number[][]>([]);
  const working = useTask();
  const load = () => albumApi.members(album).then(setIds);
  useEffect(() => void working.run(load), [album]);

  // Changes show at once, and reach the server one after the other.
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  function change(next: number[], send: () => Promise<unknown>, past = [...earlier, ids ?? []]) {
    setIds(next);
    setEarlier(past);
    const sent = queue.current.then(send).then(showChange);
    queue.current = sent.catch(load).catch(() => {});
    working.run(() => sent);
  }

  function undo() {
    const last = earlier.at(-1);
    if (last) change(last, () => restore(album, last), earlier.slice(0, -1));
  }

  async function finish(renamed: Album | null) {
    replaceFilter(album, renamed);
    await Promise.all([loadAlbums(), loadSavedSearches()]);
    closeSheet();
  }

  return (
    <Sheet label="Edit the album" class="keeping wide" onClose={closeSheet}>
      <NameForm
        label="Name"
        name={album.name}
        verb="Rename"
        hasFocus={false}
        work={(name) => queue.current.then(() => albumApi.rename(album, name)).then(finish)}
      />
      <p class="muted">
        {!ids
          ? "Loading…"
          : ids.length
            ? "Hold and drag the pictures into order, or use Shift and the arrow keys."
            : "This album is empty. Select some pictures, and press Add to album."}
      </p>
      <Failure of={working} />
      {ids && (
        <Arrangement
          label="Pictures in the album"
          ids={ids}
          onMove={(id, before) =>
            change(moved(ids, id, before), () => albumApi.reorder(album, [id], before))
          }
          onRemove={(leaving) =>
            change(
              ids.filter((id) => !leaving.includes(id)),
              () => albumApi.remove(album, leaving),
            )
          }
        />
      )}
      <ShareLink id={album.id} />
      {isDeleting ? (
        <Confirm
          verb="Delete"
          work={() => queue.current.then(() => albumApi.delete(album)).then(() => finish(null))}
          onClose={() => setDeleting(false)}
        >
          The album and its order are lost. Its pictures stay in the library.
        </Confirm>
      ) : (
        <button type="button" class="button deleting" onClick={() => setDeleting(true)}>
          <Icon name="bin" />
          Delete this album
        </button>
      )}
      {earlier.length > 0 && !isDeleting && (
        <button type="button" class="button undo" onClick={undo}>
          <Icon name="undo" />
          Undo
        </button>
      )}
    </Sheet>
  );
}
