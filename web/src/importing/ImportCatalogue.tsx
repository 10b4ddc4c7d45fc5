import "./importing.css";
import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { ImportDialog } from "./ImportDialog";

/** The part of the library's settings from which a catalogue is imported. */
export function ImportCatalogue() {
  const [file, setFile] = useState<File | null>(null);
  if (!may.value.manage) return null;
  return (
    <section class="import-opener">
      <div>
        <h3>Catalogue</h3>
        <p class="muted">
          Describe your pictures from a spreadsheet, or from EAD, Dublin Core, IIIF, MPEG-7 or DIDL.
        </p>
      </div>
      <label class="button outlined">
        Import…
        <input
          type="file"
          aria-label="Import a catalogue"
          onChange={({ currentTarget }) => {
            setFile(currentTarget.files?.[0] ?? null);
            currentTarget.value = ""; // so that a corrected file can be chosen again
          }}
        />
      </label>
      {file && <ImportDialog file={file} onClose={() => setFile(null)} />}
    </section>
  );
}
