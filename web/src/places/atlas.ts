/** Leaflet, behind the few verbs that the views need. It is loaded when a map is first shown. */

import "leaflet/dist/leaflet.css";
import L from "leaflet";
import { type ComponentChild, render } from "preact";
import type { Bounds, Point, TileService } from "./api";
import { type Area, MAX_ZOOM, wrapped } from "./areas";
import { landOf } from "./land";

export interface Marker {
  key: string | number;
  point: Point;
  content: ComponentChild;
  isOnTop?: boolean;
}

const COAST_ZOOM = 9; // closer in, the coasts are too coarse to tell land from sea
const EQUATOR_METRES = 40_075_000;

export class Atlas {
  readonly #map: L.Map;
  readonly #land = L.layerGroup();
  readonly #worlds = new Map<number, L.Polygon>();
  readonly #areas = L.layerGroup();
  readonly #markers = new Map<string, Map<Marker["key"], L.Marker>>();
  readonly #resizing = new ResizeObserver(() => this.#map.invalidateSize());
  #rings: Point[][][] = [];
  #tiles?: L.TileLayer;

  constructor(element: HTMLElement) {
    const isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#map = L.map(element, {
      attributionControl: false,
      zoomControl: false,
      trackResize: false, // Leaflet's own tracking is delayed, and can come after the map has gone
      zoomAnimation: isAnimated,
      fadeAnimation: isAnimated,
      minZoom: 1,
      maxZoom: MAX_ZOOM,
      maxBounds: L.latLngBounds([-86, -540], [86, 540]),
      maxBoundsViscosity: 1,
      renderer: L.svg({ padding: 0.5 }),
    }).setView([25, 0], 2);
    this.#map.createPane("land").style.zIndex = "100";
    this.#map.createPane("towns").style.zIndex = "450";
    this.#map.addLayer(this.#land).addLayer(this.#areas);
    L.control.scale({ imperial: false }).addTo(this.#map);
    this.#map.on("moveend", () => this.#drawLand());
    this.#resizing.observe(element);
  }

  async loadLand(signal: AbortSignal): Promise<void> {
    this.#rings = await landOf(signal);
    if (!signal.aborted) this.#drawLand();
  }

  remove(): void {
    this.#resizing.disconnect();
    for (const markers of this.#markers.values()) markers.forEach(discard);
    this.#markers.clear();
    // Leaflet would otherwise finish a running zoom on a map that is gone.
    Object.assign(this.#map, { _animatingZoom: false }).remove();
  }

  get zoom(): number {
    return Math.round(this.#map.getZoom());
  }

  get middle(): Point {
    return pointOf(this.#map.getCenter());
  }

  /** What is in view, and a `margin` of so many times that on each side. */
  bounds(margin = 0): Bounds {
    const view = this.#map.getBounds().pad(margin);
    const [south, north] = [Math.max(view.getSouth(), -90), Math.min(view.getNorth(), 90)];
    return [south, view.getWest(), north, view.getEast()];
  }

  metresBetween(a: Point, b: Point): number {
    return this.#map.distance(a, b);
  }

  pixelOf([latitude, longitude]: Point): L.Point {
    return this.#map.latLngToContainerPoint([latitude, wrapped(longitude, this.middle[1])]);
  }

  goTo(point: Point, zoom = this.zoom): void {
    this.#map.setView(point, zoom, { animate: false });
  }

  zoomBy(steps: number): void {
    this.#map.setZoom(this.zoom + steps);
  }

  fit([south, west, north, east]: Bounds, maxZoom = 17): void {
    const margin = Math.min(90, this.#map.getSize().y / 4);
    const corners = L.latLngBounds([south, west], [north, east]);
    this.#map.fitBounds(corners, { padding: [margin, margin], maxZoom, animate: false });
  }

  /** Each `on…` returns the function that ends it. */
  onMoved(listener: () => void): () => void {
    return this.#listen({ moveend: listener });
  }

  onHover(listener: (point: Point) => void): () => void {
    return this.#listen({ mousemove: ({ latlng }) => listener(pointOf(latlng)) });
  }

  /** A click or tap, or Enter for the middle of the map. */
  onPick(listener: (point: Point) => void): () => void {
    this.#map.doubleClickZoom.disable();
    const stop = this.#listen({
      click: ({ latlng }) => listener(pointOf(latlng)),
      keydown: ({ originalEvent: { key, target } }) => {
        if (key === "Enter" && target === this.#map.getContainer()) listener(this.middle);
      },
    });
    return () => {
      stop();
      this.#map.doubleClickZoom.enable();
    };
  }

  showTiles(service: TileService | null): void {
    this.#tiles?.remove();
    if (!service) return;
    // OpenStreetMap's policy asks for a Referer, and for no more tiles than are looked at.
    const options = { maxZoom: MAX_ZOOM, updateWhenZooming: false, updateWhenIdle: true };
    this.#tiles = L.tileLayer(service.url, { ...options, referrerPolicy: "strict-origin" });
    this.#tiles.addTo(this.#map);
  }

  /** Markers that keep their key keep their element, and so the keyboard's focus. */
  showMarkers(pane: "markerPane" | "towns", markers: Marker[]): void {
    const earlier = this.#markers.get(pane) ?? new Map<Marker["key"], L.Marker>();
    const shown = new Map<Marker["key"], L.Marker>();
    for (const { key, point, content, isOnTop } of markers) {
      const marker = earlier.get(key) ?? this.#newMarker(pane);
      marker.setLatLng([point[0], wrapped(point[1], this.middle[1])]);
      marker.setZIndexOffset(isOnTop ? 10_000 : 0);
      render(content, marker.getElement() as HTMLElement);
      shown.set(key, marker);
    }
    for (const [key, marker] of earlier) if (!shown.has(key)) discard(marker);
    this.#markers.set(pane, shown);
  }

  showAreas(areas: Area[]): void {
    this.#areas.clearLayers();
    for (const area of areas) this.#areas.addLayer(this.#shapeOf(area));
  }

  #shapeOf(area: Area): L.Path {
    const look = { interactive: false, className: `map-area ${area.type}` };
    const first = area.type === "within" ? area.bounds : (area.points[0] as Point);
    const shift = wrapped(first[1], this.middle[1]) - first[1];
    if (area.type === "within") {
      const [south, west, north, east] = area.bounds;
      return L.rectangle(L.latLngBounds([south, west + shift], [north, east + shift]), look);
    }
    const points = area.points.map(([latitude, longitude]): Point => [latitude, longitude + shift]);
    if (area.type === "near") return L.circle(points[0] as Point, { ...look, radius: area.metres });
    const metresAPixel =
      (EQUATOR_METRES * Math.cos((first[0] * Math.PI) / 180)) / 2 ** (this.zoom + 8);
    const weight = Math.max(3, (2 * area.metres) / metresAPixel);
    return L.polyline([...points, ...points.slice(-1)], { ...look, weight, noClip: true });
  }

  #newMarker(pane: string): L.Marker {
    const icon = L.divIcon({ className: "map-anchor", iconSize: [0, 0] });
    const marker = L.marker([0, 0], { icon, pane, keyboard: false, interactive: false });
    L.DomEvent.disableClickPropagation(marker.addTo(this.#map).getElement() as HTMLElement);
    return marker;
  }

  #listen(listeners: L.LeafletEventHandlerFnMap): () => void {
    this.#map.on(listeners);
    return () => this.#map.off(listeners);
  }

  /** The world repeats to the east and the west. Only the copies in view are drawn. */
  #drawLand(): void {
    const showsCoasts = this.zoom <= COAST_ZOOM;
    this.#map.getContainer().toggleAttribute("data-close", !showsCoasts);
    if (!this.#rings.length) return;
    const [, west, , east] = this.bounds(0.5);
    for (const shift of [-360, 0, 360]) {
      const isInView = showsCoasts && west < shift + 200 && east > shift - 200;
      const world = this.#worlds.get(shift) ?? (isInView ? this.#newWorld(shift) : null);
      if (world && isInView) this.#land.addLayer(world);
      else if (world) this.#land.removeLayer(world);
    }
  }

  #newWorld(shift: number): L.Polygon {
    const rings = this.#rings.map((country) =>
      country.map((ring) => ring.map(([north, east]): Point => [north, east + shift])),
    );
    const look = { pane: "land", className: "map-land", interactive: false };
    const world = L.polygon(rings, { ...look, fillRule: "nonzero" });
    this.#worlds.set(shift, world);
    return world;
  }
}

const pointOf = ({ lat, lng }: L.LatLng): Point => [lat, lng];

/** Its content would otherwise go on following the signals that it has read. */
function discard(marker: L.Marker): void {
  render(null, marker.getElement() as HTMLElement);
  marker.remove();
}
