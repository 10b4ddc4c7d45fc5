import { useEffect, useRef, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { address } from "../api/client";
import { nameOf } from "../api/fields";
import { useTask } from "../api/task";
import { SearchFailed } from "../results/placeholders";
import { pick } from "../state/focus";
import { found, reruns, search, searching } from "../state/results";
import { go, route } from "../state/route";
import { counted, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { Failure } from "../ui/messages";
import { AreaDrawing, TOOLS, type Tool } from "./AreaDrawing";
import { type Bounds, type Cluster, type Markers, places } from "./api";
import { type Area, areaOf, MAX_ZOOM, textOf, withArea } from "./areas";
import type { Atlas } from "./atlas";
import { MapFrame } from "./MapFrame";

const SAME_SPOT_METRES = 20; // no zoom would part these
const SLACK = 1e-6; // degrees, by which a filter's rounding could lose the pictures at its edge

const compact = new Intl.NumberFormat(undefined, { notation: "compact" });

/** The route's `at` is the middle of the map and its zoom. */
const atOf = (atlas: Atlas) => `${textOf(atlas.middle)},${atlas.zoom}`;

export function MapView() {
  const [atlas, setAtlas] = useState<Atlas | null>(null);
  const [tool, setTool] = useState<Tool | null>(null);
  const { markers, loading } = useMarkers(atlas);
  const { filters, focus } = route.value;

  useEffect(() => {
    if (!atlas || tool) return;
    const draw = () => atlas.showAreas(filters.flatMap((filter) => areaOf(filter) ?? []));
    draw();
    return atlas.onMoved(draw);
  }, [atlas, tool, filters.join()]);

  useEffect(() => {
    const shown = (markers?.clusters ?? []).map((cluster) => ({
      key: cluster.cover.id,
      point: [cluster.latitude, cluster.longitude] as [number, number],
      isOnTop: cluster.cover.id === focus,
      content: <ClusterButton cluster={cluster} onClick={() => atlas && open(atlas, cluster)} />,
    }));
    atlas?.showMarkers("markerPane", shown);
  }, [markers, focus]);

  function narrow(area: Area | null) {
    setTool(null);
    if (area) go({ filters: withArea(route.value.filters, area) });
  }

  const error = searching.error.value;
  if (error && found.value?.search !== search.value)
    return (
      <main>
        <SearchFailed error={error} />
      </main>
    );
  const inView = (): Area => ({ type: "within", bounds: atlas?.bounds() ?? [-90, -180, 90, 180] });
  return (
    <main class="map-view">
      <header class="summary">
        <Headline markers={markers} />
        <fieldset aria-label="Filter by area" disabled={!atlas}>
          <button type="button" class="button" onClick={() => narrow(inView())}>
            <Icon name="filters" />
            Only this area
          </button>
          {(Object.keys(TOOLS) as Tool[]).map((name) => (
            <IconButton
              key={name}
              icon={TOOLS[name].icon}
              label={`Draw a ${TOOLS[name].label.toLowerCase()}`}
              class={name === tool ? "chosen" : ""}
              onClick={() => setTool(name === tool ? null : name)}
            />
          ))}
        </fieldset>
      </header>
      <MapFrame atlas={atlas} onReady={setAtlas} isPicking={tool !== null}>
        <Failure of={loading} />
        {atlas && tool && <AreaDrawing key={tool} atlas={atlas} tool={tool} onDone={narrow} />}
        {!tool && markers?.extent && !markers.clusters.length && (
          <button
            type="button"
            class="map-card button"
            onClick={() => atlas?.fit(markers.extent as Bounds)}
          >
            No pictures here. Show them all
          </button>
        )}
      </MapFrame>
    </main>
  );
}

function Headline({ markers }: { markers: Markers | null }) {
  if (!markers) return <h1>Map</h1>;
  const { located, unlocated } = markers;
  return (
    <div>
      <h1 aria-live="polite">{located ? counted(located, "picture") : "No pictures"} on the map</h1>
      {unlocated > 0 && may.value.edit && (
        <Link class="link" to={{ show: "geotag", at: "unplaced" }}>
          {number(unlocated)} without a place
        </Link>
      )}
    </div>
  );
}

function ClusterButton({
  cluster: { count, cover },
  onClick,
}: {
  cluster: Cluster;
  onClick: () => void;
}) {
  const name = count > 1 ? counted(count, "picture") : nameOf(cover);
  return (
    <button
      type="button"
      class="map-photo"
      aria-label={name}
      title={name}
      aria-current={count === 1 && cover.id === route.value.focus}
      onClick={onClick}
    >
      <img src={address.preview(cover)} alt="" draggable={false} />
      {count > 1 && <b>{compact.format(count)}</b>}
    </button>
  );
}

/** One picture comes into focus. Several are zoomed in on, or listed if that would not part them. */
function open(atlas: Atlas, { count, cover, bounds }: Cluster): void {
  const [south, west, north, east] = bounds;
  const isOneSpot = atlas.metresBetween([south, west], [north, east]) < SAME_SPOT_METRES;
  if (count === 1) pick(cover.id);
  else if (isOneSpot || atlas.zoom >= MAX_ZOOM) {
    const around: Bounds = [south - SLACK, west - SLACK, north + SLACK, east + SLACK];
    go({
      filters: withArea(route.value.filters, { type: "within", bounds: around }),
      show: "grid",
      at: "",
    });
  } else {
    const before = atlas.zoom;
    atlas.fit(bounds, MAX_ZOOM);
    if (atlas.zoom <= before) atlas.goTo(atlas.middle, before + 1);
  }
}

/** The markers in view. A new search moves the map to its matches, unless it says where to look. */
function useMarkers(atlas: Atlas | null) {
  const [markers, setMarkers] = useState<Markers | null>(null);
  const loading = useTask();
  const fitted = useRef(""); // the subject for which the map was placed
  const { at, filters } = route.value;
  const asked = search.value;
  // An area that is drawn on the map, or taken off it, is no reason to move.
  const subject = JSON.stringify([asked.query, filters.filter((filter) => !areaOf(filter))]);

  useEffect(() => {
    const [latitude = 0, longitude = 0, zoom] = at.split(",").map(Number);
    if (!atlas || !zoom || !Number.isFinite(latitude + longitude) || at === atOf(atlas)) return;
    fitted.current = subject;
    atlas.goTo([latitude, longitude], zoom);
  }, [atlas, at]);

  useEffect(() => {
    if (!atlas) return;
    const load = () =>
      loading.run(async (signal) => {
        const reply = await places.markers(asked, atlas.bounds(0.1), atlas.zoom, signal);
        setMarkers(reply);
        if (fitted.current === subject || !reply.extent) return;
        fitted.current = subject;
        atlas.fit(reply.extent);
      });
    load();
    return atlas.onMoved(() => {
      if (route.value.show !== "map") return;
      go({ at: atOf(atlas) }, { replace: true });
      load();
    });
  }, [atlas, asked, reruns.value]);

  return { markers, loading };
}
