import "./map.css";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { remembered } from "../state/remembered";
import { Switch } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { type Point, places, type TileService, type Town } from "./api";
import type { Atlas } from "./atlas";
import { PlaceSearch } from "./PlaceSearch";

interface Props {
  atlas: Atlas | null;
  onReady: (atlas: Atlas) => void;
  /** Whether a click or Enter on the map chooses a point. */
  isPicking: boolean;
  onFound?: (point: Point) => void;
  children: ComponentChildren;
}

const TOWN_ZOOM = 12;
const LABEL_ROOM = { x: 110, y: 30 };

/** The service that the user has agreed to. Another one has to be turned on anew. */
const allowedTiles = remembered("tiles", "");

function allowTiles(origin: string): void {
  allowedTiles.value = origin;
}

/** A map that needs no network, with its controls and credits. */
export function MapFrame({ atlas, onReady, isPicking, onFound, children }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const loading = useTask();
  const [service, setService] = useState<TileService | null>(null);
  useEffect(() => {
    let made: Atlas | undefined;
    loading.run(async (signal) => {
      const [{ Atlas }, offered] = await Promise.all([import("./atlas"), places.tiles(signal)]);
      if (signal.aborted || !element.current) return;
      made = new Atlas(element.current);
      setService(offered);
      onReady(made);
      await made.loadLand(signal);
    });
    return () => made?.remove();
  }, []);

  const tiles = service?.origin === allowedTiles.value ? service : null;
  useEffect(() => atlas?.showTiles(tiles), [atlas, tiles]);
  useTowns(atlas, !tiles);

  function show(point: Point) {
    atlas?.goTo(point, Math.max(TOWN_ZOOM, Math.min(atlas.zoom, TOWN_ZOOM + 2)));
    onFound?.(point);
  }

  return (
    <div class="map" data-picking={isPicking}>
      <div ref={element} class="map-paper" role="application" aria-label="Map" />
      <PlaceSearch onChoose={show} />
      <div class="map-card map-zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => atlas?.zoomBy(1)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => atlas?.zoomBy(-1)} />
      </div>
      <div class="map-foot">
        <Failure of={loading} />
        {children}
      </div>
      <div class="map-credits">
        {service && (
          <div class="map-card">
            <Switch
              label="Street map"
              isOn={Boolean(tiles)}
              onChange={(isOn) => allowTiles(isOn ? service.origin : "")}
            />
            {!tiles && <small>Loads from {new URL(service.origin).host}</small>}
          </div>
        )}
        <Credits tiles={tiles} />
      </div>
    </div>
  );
}

function Credits({ tiles }: { tiles: TileService | null }) {
  const [text, href] = tiles ? [tiles.credit, tiles.credit_url] : ["Natural Earth", null];
  const outside = { target: "_blank", rel: "noreferrer" };
  return (
    <p>
      {href ? (
        <a href={href} {...outside}>
          {text}
        </a>
      ) : (
        text
      )}{" "}
      ·{" "}
      <a href="https://www.geonames.org/" {...outside}>
        GeoNames
      </a>
    </p>
  );
}

/** Without tiles, the names of towns tell where one is. */
function useTowns(atlas: Atlas | null, isWanted: boolean): void {
  const loading = useTask();
  useEffect(() => {
    if (!atlas) return;
    const label = () =>
      loading.run(async (signal) => {
        const towns = isWanted ? await places.towns(atlas.bounds(), signal) : [];
        const labels = spacedOut(atlas, towns).map(({ name, latitude, longitude }) => ({
          key: `${latitude},${longitude}`,
          point: [latitude, longitude] as Point,
          content: (
            <span class="map-town" aria-hidden="true">
              {name}
            </span>
          ),
        }));
        atlas.showMarkers("towns", labels);
      });
    label();
    return atlas.onMoved(label);
  }, [atlas, isWanted]);
}

function spacedOut(atlas: Atlas, towns: Town[]): Town[] {
  const taken: { x: number; y: number }[] = [];
  return towns.filter(({ latitude, longitude }) => {
    const { x, y } = atlas.pixelOf([latitude, longitude]);
    const isCrowded = taken.some(
      (other) => Math.abs(other.x - x) < LABEL_ROOM.x && Math.abs(other.y - y) < LABEL_ROOM.y,
    );
    return !isCrowded && taken.push({ x, y });
  });
}
