import "./annotations.css";
import { useSwitches } from "../library/switching";
import { useDescriptors } from "../tuning/descriptors";

const USES: Record<string, string> = {
  faces: "For filters such as faces:>=2. Nobody is identified.",
  ocr: "Signs, scanned pages and titles in videos.",
  speech: "In videos and sound files. A speech model is downloaded once.",
};

/** The settings that make more of a file's content searchable. */
export function Annotators() {
  const annotators = useDescriptors().filter(({ writes }) => writes);
  const { switchFor, question } = useSwitches((label) => (
    <>All that “{label}” has found is erased. What people wrote stays.</>
  ));
  return (
    <section class="annotators">
      <h3>Words and faces</h3>
      <p class="muted">
        Subtitles and the text of PDFs are always searched. These take longer, and work through the
        library in the background, on this computer.
      </p>
      {annotators.map((annotator) => (
        <fieldset key={annotator.name} disabled={!!annotator.lacks && !annotator.enabled}>
          {switchFor(annotator)}
          <p class="muted">{annotator.lacks ?? USES[annotator.name]}</p>
        </fieldset>
      ))}
      {question}
    </section>
  );
}
