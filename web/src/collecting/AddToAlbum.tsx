import { useTask } from "../api/task";
import { go } from "../state/route";
import { counted } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet, say } from "../ui/overlays";
import { Cover } from "./Albums";
import { albums, routeOfAlbum, showChange } from "./albumState";
import { NameForm } from "./NameForm";
import { type Album, albumApi, type Chosen, idsOf } from "./requests";
import { deselect } from "./selection";

export function AddToAlbum({ chosen }: { chosen: Chosen }) {
  const adding = useTask();

  async function put(target: Album | string) {
    const ids = await idsOf(chosen);
    const isNew = typeof target === "string";
    const album = await (isNew ? albumApi.create(target, ids) : albumApi.add(target, ids));
    const added = album.count - (isNew ? 0 : target.count);
    if ("ids" in chosen) deselect(ids);
    closeSheet();
    say(`${counted(added, isNew ? "picture" : "new picture")} in ${album.name}.`, {
      label: "Open",
      run: () => go(routeOfAlbum(album)),
    });
    showChange();
  }

  return (
    <Sheet label="Add to an album" class="keeping" onClose={closeSheet}>
      <NameForm label="Name of a new album" verb="Create" work={put} />
      <Failure of={adding} />
      <ul class="album-choices">
        {albums.value?.map((album) => (
          <li key={album.id}>
            <button type="button" onClick={() => adding.run(() => put(album))}>
              <Cover album={album} />
              <b class="clipped">{album.name}</b>{" "}
              <span class="muted">{counted(album.count, "picture")}</span>
            </button>
          </li>
        ))}
      </ul>
    </Sheet>
  );
}
