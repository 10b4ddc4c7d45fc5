import "./tuning.css";
import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { useSwitches } from "../library/switching";
import type { Kind } from "../state/matching";
import { adjust, go, HOME, route, seeksDetail } from "../state/route";
import { status } from "../state/status";
import { Fold } from "../ui/Fold";
import { Switch } from "../ui/fields";
import { counted } from "../ui/format";
import { Failure, Note } from "../ui/messages";
import { DescriptorWeights } from "./DescriptorWeights";
import { askingForDescriptors, useDescriptors } from "./descriptors";
import { PartWeights } from "./PartWeights";

/** From the plain to the expert: variety, the parts' weights, then descriptors and their fusion. */
export function Tuning({ kinds }: { kinds: Kind[] }) {
  const { diverse, exact, matching } = route.value;
  function reset() {
    const usual = { ...matching, using: {}, fuse: HOME.matching.fuse };
    const plain = { diverse: false, exact: false, feedback: null };
    go({ matching: usual, weights: {}, ...plain }, { replace: true });
  }
  return (
    <div class="tuning">
      <Switch
        label="Varied results, with fewer lookalikes"
        isOn={diverse && route.value.sort === "best"}
        onChange={(isOn) => go({ diverse: isOn, sort: "best" })}
      />
      {seeksDetail(route.value) && may.value.edit && (
        <Switch
          label="Exact search, checking every picture"
          isOn={exact}
          onChange={(isOn) => go({ exact: isOn })}
        />
      )}
      <PartWeights />
      {kinds.length > 0 && <Descriptors kinds={kinds} />}
      <button type="button" class="link" onClick={reset}>
        Back to the defaults
      </button>
    </div>
  );
}

function Descriptors({ kinds }: { kinds: Kind[] }) {
  const optional = useDescriptors().filter(
    ({ enabled, answers }) =>
      kinds.some((kind) => kind in answers) && !(enabled && Object.values(answers).some(Boolean)),
  );
  const { switchFor, question } = useSwitches();
  const { fuse } = route.value.matching;
  const [wasByRank] = useState(fuse === "rank");
  const waiting = status.value?.undescribed;
  return (
    <>
      {kinds.map((kind) => (
        <DescriptorWeights key={kind} kind={kind} hasOptions />
      ))}
      <Fold title="More ways of comparing" startsOpen={wasByRank}>
        <Switch
          label="Fuse by rank, not by score"
          isOn={fuse === "rank"}
          onChange={(isOn) => adjust({ fuse: isOn ? "rank" : "score" })}
        />
        {optional.length > 0 && may.value.manage && (
          <>
            <p class="muted">
              These hold for the whole library. One that is switched on describes it in the
              background, and gets a slider.
            </p>
            {optional.map(switchFor)}
            {question}
          </>
        )}
      </Fold>
      {waiting ? <Note>{counted(waiting, "picture")} still to describe.</Note> : null}
      <Failure of={askingForDescriptors} />
    </>
  );
}
