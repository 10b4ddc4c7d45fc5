import { ask, get, matchingPart } from "../api/client";
import type { Schemas, SearchBody } from "../api/types";

export type Cluster = Schemas["Cluster"];
export type GuessReport = Schemas["GuessReport"];
export type Markers = Schemas["Map"];
export type TileService = Schemas["TileService"];
export type Town = Schemas["Town"];
export type WriteReport = Schemas["WriteReport"];

/** Latitude and longitude. */
export type Point = [number, number];
/** South, west, north and east. On a map that repeats, longitudes may lie past 180°. */
export type Bounds = [number, number, number, number];

const post =
  <Body, Reply>(verb: string) =>
  (body: Partial<Body>, signal: AbortSignal) =>
    ask<Reply>("POST", `/places/${verb}`, body, signal);

export const places = {
  recognise: post<Schemas["RecogniseBody"], GuessReport>("recognise"),
  interpolate: post<Schemas["InterpolateBody"], GuessReport>("interpolate"),
  track: post<Schemas["TrackBody"], GuessReport>("track"),
  confirm: post<Schemas["SeriesBody"], number[]>("confirm"),
  reject: post<Schemas["SeriesBody"], number[]>("reject"),
  pin: post<Schemas["PinBody"], number[]>("pin"),
  unpin: post<Schemas["SeriesBody"], number[]>("unpin"),
  write: post<Schemas["WriteBody"], WriteReport>("write"),
  markers(search: SearchBody, bounds: Bounds, zoom: number, signal: AbortSignal) {
    const body = { ...matchingPart(search), bounds, zoom };
    return ask<Markers>("POST", "/places/map", body, signal);
  },
  find: (name: string, signal: AbortSignal) =>
    get<Town[]>(`/places/find?${new URLSearchParams({ name, k: "6" })}`, signal),
  towns: ([south, west, north, east]: Bounds, signal: AbortSignal) =>
    get<Town[]>(`/places/towns?south=${south}&west=${west}&north=${north}&east=${east}`, signal),
  tiles: (signal: AbortSignal) => get<TileService | null>("/places/tiles", signal),
};
