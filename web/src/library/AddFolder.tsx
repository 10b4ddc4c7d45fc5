import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Failure } from "../ui/messages";
import { include } from "./requests";

export function AddFolder() {
  const [path, setPath] = useState("");
  const adding = useTask();

  function add(event: Event) {
    event.preventDefault();
    adding.run(async (signal) => {
      // Windows puts quotes around a copied path.
      await include(path.trim().replace(/^"(.*)"$/, "$1"), {}, signal);
      setPath("");
    });
  }

  return (
    <form class="add-folder" onSubmit={add}>
      <input
        class="field"
        aria-label="Folder path"
        placeholder="~/Pictures"
        required
        pattern=".*\S.*"
        autocapitalize="off"
        spellcheck={false}
        value={path}
        onInput={(event) => setPath(event.currentTarget.value)}
      />
      <button type="submit" class="button primary" disabled={adding.isRunning.value}>
        Add folder
      </button>
      <Failure of={adding} />
    </form>
  );
}
