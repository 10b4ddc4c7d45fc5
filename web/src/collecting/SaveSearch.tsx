import { useRef } from "preact/hooks";
import { isScored } from "../state/query";
import { found, search } from "../state/results";
import { go, route } from "../state/route";
import { Icon, type IconName } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { closeSheet, openSheet, say } from "../ui/overlays";
import { AddToAlbum } from "./AddToAlbum";
import { openAlbum } from "./albumState";
import { EditAlbum } from "./EditAlbum";
import { Export } from "./Export";
import { NameForm } from "./NameForm";
import { searchApi } from "./requests";
import { loadSavedSearches, routeOfSaved, savedIn, savedSearches } from "./saved";
import { selectAll } from "./selection";

/** All that can be done with the results as a whole. */
export function SaveSearch() {
  const menu = useRef<HTMLDivElement>(null);
  const [chosen, album] = [{ search: search.value }, openAlbum.value];
  const isSearch = isScored(search.value) || Boolean(search.value.where);
  const hasHits = Boolean(found.value?.total);
  const title = album?.name ?? savedIn(route.value)?.name;
  const entries: [unknown, IconName, string, () => void][] = [
    [isSearch, "bookmark", "Save this search", () => openSheet(<NameSearch />)],
    [hasHits, "all", "Select all", selectAll],
    [hasHits, "album", "Add all to an album", () => openSheet(<AddToAlbum chosen={chosen} />)],
    [hasHits, "download", "Export all", () => openSheet(<Export chosen={chosen} title={title} />)],
    [album, "pen", "Edit the album", () => album && openSheet(<EditAlbum album={album} />)],
  ];
  if (!isSearch && !hasHits) return null;

  function placeBelow({ currentTarget }: MouseEvent) {
    const { bottom, right } = (currentTarget as Element).getBoundingClientRect();
    menu.current?.style.setProperty("--top", `${bottom}px`);
    menu.current?.style.setProperty("--right", `${right}px`);
  }
  return (
    <>
      <button
        type="button"
        class="button shrinks keep"
        title="Save, select or export the results"
        popovertarget="keep-menu"
        onClick={placeBelow}
      >
        <Icon name="bookmark" />
        <span>Keep</span>
      </button>
      <div ref={menu} id="keep-menu" class="keep-menu" popover="auto">
        {entries
          .filter(([isOffered]) => isOffered)
          .map(([, icon, label, run]) => (
            <button
              key={label}
              type="button"
              popovertarget="keep-menu"
              popovertargetaction="hide"
              onClick={run}
            >
              <Icon name={icon} />
              {label}
            </button>
          ))}
      </div>
    </>
  );
}

const isTaken = (name: string): boolean =>
  Boolean(savedSearches.value?.some((saved) => saved.name.toLowerCase() === name.toLowerCase()));

function NameSearch() {
  async function save(name: string) {
    const saved = await searchApi.save(name, search.value, isTaken(name));
    await loadSavedSearches();
    // Its chip would otherwise count a second time what has just been saved into it.
    if (route.value.saved === saved.id) go(routeOfSaved(saved), { replace: true });
    closeSheet();
    say(`${saved.name} is now among the saved searches.`);
  }
  return (
    <Sheet label="Save this search" class="keeping" onClose={closeSheet}>
      <p class="muted">
        It runs afresh each time you open it, so it also finds the pictures that you add later.
      </p>
      <NameForm
        label="Name"
        name={savedIn(route.value)?.name ?? route.value.words.slice(0, 200)}
        verb={(name) => (isTaken(name) ? "Replace" : "Save")}
        work={save}
      />
    </Sheet>
  );
}
