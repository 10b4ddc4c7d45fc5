import { useEffect, useState } from "preact/hooks";
import { address } from "../api/client";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { counted, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { type Point, places } from "./api";
import { boundsOf, unbroken, wrapped } from "./areas";
import type { Atlas, Marker } from "./atlas";
import { MapFrame } from "./MapFrame";
import { guessOf, pointOf } from "./position";
import type { Series } from "./series";

interface Props {
  shots: Item[];
  ticked: Item[];
  change: Series["change"];
  onTick: (ids: number[]) => void;
}

const MOST_PHOTOS = 20; // more ticked pictures stay dots

const anyPointOf = (shot: Item) => pointOf(shot) ?? guessOf(shot)?.point;

/** The series as dots. A pin, dropped anywhere or on a dot, is where the ticked pictures will go. */
export function SeriesMap({ shots, ticked, change, onTick }: Props) {
  const [atlas, setAtlas] = useState<Atlas | null>(null);
  const [pin, setPin] = useState<Point | null>(null);
  const items = ticked.map(({ id }) => id);
  const isPicking = items.length > 0;
  const points = shots.map(anyPointOf).filter((point) => point !== undefined);

  useEffect(() => {
    if (isPicking) return atlas?.onPick(setPin);
    setPin(null);
  }, [atlas, isPicking]);
  useEffect(() => {
    if (points.length) atlas?.fit(boundsOf(unbroken(points)));
  }, [atlas, shots[0]?.id, shots.at(-1)?.id, points.length]);
  const alone = ticked.length === 1 && ticked[0] ? anyPointOf(ticked[0]) : null;
  useEffect(() => void (alone && atlas?.goTo(alone)), [atlas, `${alone}`]);

  useEffect(() => {
    const markers = shots.flatMap((shot): Marker[] => {
      const point = anyPointOf(shot);
      if (!point) return [];
      const isLarge = items.length <= MOST_PHOTOS && items.includes(shot.id);
      const content = (
        <button
          type="button"
          class={isLarge ? "map-photo" : "map-dot"}
          data-guess={!pointOf(shot)}
          tabIndex={-1}
          title={nameOf(shot)}
          onClick={() => (isPicking ? setPin(point) : onTick([shot.id]))}
        >
          {isLarge && <img src={address.preview(shot)} alt="" />}
        </button>
      );
      return [{ key: shot.id, point, content, isOnTop: isLarge }];
    });
    const needle = (
      <span class="map-pin">
        <Icon name="pin" />
      </span>
    );
    if (pin) markers.push({ key: "pin", point: pin, content: needle, isOnTop: true });
    atlas?.showMarkers("markerPane", markers);
  }, [atlas, shots, `${items}`, pin]);

  const finish = (work: (signal: AbortSignal) => Promise<unknown>, outcome: string) =>
    change(async (signal) => {
      await work(signal);
      onTick([]);
      return `${counted(items.length, "picture")} ${outcome}.`;
    });
  const place = ([latitude, longitude]: Point) =>
    finish(
      (signal) => places.pin({ items, place: [latitude, wrapped(longitude)] }, signal),
      "placed",
    );
  const reset = () =>
    finish((signal) => places.unpin({ items }, signal), "back to what the files say");

  const first = shots.indexOf(ticked[0] as Item);
  const known = shots.map((shot) => (items.includes(shot.id) ? null : pointOf(shot)));
  const neighbours = {
    previous: known.slice(0, first).findLast(Boolean),
    next: known.slice(first).find(Boolean),
  };
  return (
    <MapFrame
      atlas={atlas}
      onReady={setAtlas}
      isPicking={isPicking}
      onFound={(point) => isPicking && setPin(point)}
    >
      {isPicking && (
        <div class="map-card map-prompt">
          {pin ? (
            <button type="button" class="button primary" onClick={() => place(pin)}>
              Place {items.length > 1 && `${number(items.length)} `}here
            </button>
          ) : (
            <span>Click the map</span>
          )}
          {Object.entries(neighbours).map(
            ([which, point]) =>
              point && (
                <button key={which} type="button" class="button" onClick={() => place(point)}>
                  Same as {which}
                </button>
              ),
          )}
          {ticked.some((shot) => pointOf(shot)) && (
            <button
              type="button"
              class="button"
              title="Go back to what the files say"
              onClick={reset}
            >
              Reset
            </button>
          )}
        </div>
      )}
    </MapFrame>
  );
}
