import "./annotations.css";
import { useState } from "preact/hooks";
import type { Descriptor } from "../api/types";
import { Confirm } from "../library/Confirm";
import { setEnabled, useDescriptors } from "../tuning/descriptors";
import { Switch } from "../ui/fields";

const USES: Record<string, string> = {
  faces: "For filters such as faces:>=2. Nobody is identified.",
  ocr: "Signs, scanned pages and titles in videos.",
  speech: "In videos and sound files. A speech model is downloaded once.",
};

/** The settings that make more of a file's content searchable. */
export function Annotators() {
  const annotators = useDescriptors().filter(({ writes }) => writes);
  const [doubted, setDoubted] = useState<Descriptor | null>(null);
  return (
    <section class="annotators">
      <h3>Words and faces</h3>
      <p class="muted">
        Subtitles and the text of PDFs are always searched. These take longer, and work through the
        library in the background, on this computer.
      </p>
      {annotators.map((annotator) => (
        <fieldset key={annotator.name} disabled={!!annotator.lacks && !annotator.enabled}>
          <Switch
            label={annotator.label}
            isOn={annotator.enabled && annotator !== doubted}
            onChange={(isOn) => {
              setDoubted(isOn ? null : annotator);
              if (isOn) setEnabled(annotator.name, true);
            }}
          />
          <p class="muted">{annotator.lacks ?? USES[annotator.name]}</p>
        </fieldset>
      ))}
      {doubted && (
        <Confirm
          key={doubted.name}
          verb="Switch off"
          work={async () => setEnabled(doubted.name, false)}
          onClose={() => setDoubted(null)}
        >
          All that “{doubted.label}” has found is erased. What people wrote stays.
        </Confirm>
      )}
    </section>
  );
}
