/** Showing and choosing the folders, units and albums that rules are about. */

import { useEffect, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Fold } from "../ui/Fold";
import { capitalised } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { accessApi, type Collection } from "./requests";

const ICONS: Record<string, IconName> = { folder: "folder", album: "album", unit: "stack" };

export function CollectionName({ of: { kind, name, path } }: { of: Collection }) {
  return (
    <>
      <Icon name={ICONS[kind] ?? "picture"} />
      <div>
        <b>{name}</b> <small class="muted">{path ?? capitalised(kind)}</small>
      </div>
    </>
  );
}

interface Props {
  label: string;
  /** These are not offered again. */
  taken: Collection[];
  onChoose: (collection: Collection) => Promise<unknown>;
}

export function CollectionChoice({ label, ...rest }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Fold title={label} isOpen={isOpen} onToggle={setOpen}>
      <Finder {...rest} onChoose={(one) => rest.onChoose(one).then(() => setOpen(false))} />
    </Fold>
  );
}

function Finder({ taken, onChoose }: Omit<Props, "label">) {
  const [name, setName] = useState("");
  const [found, setFound] = useState<Collection[] | null>(null);
  const working = useTask();
  useEffect(() => {
    working.run((signal) => accessApi.collections(name, signal).then(setFound));
  }, [name]);
  const offered = found?.filter(({ id }) => !taken.some((other) => other.id === id));
  return (
    <>
      <input
        class="field"
        aria-label="Find a folder, unit or album"
        placeholder="Find a folder, unit or album"
        value={name}
        onInput={({ currentTarget }) => setName(currentTarget.value)}
      />
      <div class="collection-choices">
        {offered?.map((collection) => (
          <button
            key={collection.id}
            type="button"
            class="access-row"
            onClick={() => working.run(async () => void (await onChoose(collection)))}
          >
            <CollectionName of={collection} />
          </button>
        ))}
        {!name && <p class="muted">Type a name to find those further down.</p>}
        {name && offered?.length === 0 && <p class="muted">There is no other of that name.</p>}
      </div>
      <Failure of={working} />
    </>
  );
}
