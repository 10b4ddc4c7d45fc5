import "./network.css";
import { useLayoutEffect } from "preact/hooks";
import { NothingFound } from "../results/placeholders";
import { found, search } from "../state/results";
import { route } from "../state/route";
import { MyNetwork } from "./MyNetwork";
import { Neighbours } from "./Neighbours";
import { Gallery, Head } from "./parts";
import { Awaiting, usable, useViewReply } from "./reply";
import { explore } from "./requests";
import { rememberTrail, trail } from "./trail";

const STARTS = 36;

/** The neighbours of the picture in focus, or pictures to start from; and what has been kept. */
export function NetworkView() {
  const { focus, at } = route.value;
  useLayoutEffect(rememberTrail, [at]);
  return (
    <main class="explore network">
      <div class="network-walk">{focus === null ? <Starts /> : <Neighbours id={focus} />}</div>
      {trail.value.steps.length > 0 && <MyNetwork />}
    </main>
  );
}

function Starts() {
  const hits = search.value.query && found.value?.search === search.value ? found.value.hits : [];
  return (
    <>
      <Head
        title="Where would you like to start?"
        hint="Choose the picture nearest to what you have in mind."
      />
      {hits.length ? <Gallery label="Starting points" items={hits.slice(0, STARTS)} /> : <Hubs />}
    </>
  );
}

function Hubs() {
  const where = search.value.where ?? "";
  const reply = useViewReply(where, (signal) => explore.hubs(where, signal));
  const hubs = usable(reply);
  if (!hubs) return <Awaiting reply={reply} icon="network" title="Finding places to start…" />;
  if (!hubs.length) return <NothingFound />;
  return <Gallery label="Starting points" items={hubs} isBusy={reply.isStale} />;
}
