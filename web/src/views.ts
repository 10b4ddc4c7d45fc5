/** What can fill the middle of the window. */

import type { ComponentType } from "preact";
import { DuplicatesView } from "./duplicates/DuplicatesView";
import { LayoutView } from "./exploring/LayoutView";
import { NetworkView } from "./exploring/NetworkView";
import { OverviewView } from "./exploring/OverviewView";
import { SpiralView } from "./feedback/SpiralView";
import { LabelsView } from "./labels/LabelsView";
import { GeotagView } from "./places/GeotagView";
import { MapView } from "./places/MapView";
import { Results } from "./results/Results";
import type { ViewName } from "./state/route";
import type { IconName } from "./ui/Icon";

interface View {
  label: string;
  icon: IconName;
  hint: string;
  component: ComponentType;
  /** A job to do on the library, rather than a way to look at results. */
  isTool?: boolean;
}

export const VIEWS: Record<ViewName, View> = {
  grid: { label: "Grid", icon: "grid", hint: "The results in rows", component: Results },
  layout: {
    label: "Similarity",
    icon: "layout",
    hint: "The results, with similar ones side by side",
    component: LayoutView,
  },
  spiral: {
    label: "Spiral",
    icon: "spiral",
    hint: "Drag results nearer or farther to teach the search",
    component: SpiralView,
  },
  network: {
    label: "Neighbours",
    icon: "network",
    hint: "Walk from a picture to those most like it",
    component: NetworkView,
  },
  overview: {
    label: "Overview",
    icon: "overview",
    hint: "The whole collection at a glance",
    component: OverviewView,
  },
  map: { label: "Map", icon: "map", hint: "Where the pictures were taken", component: MapView },
  duplicates: {
    label: "Duplicates",
    icon: "copies",
    hint: "Find copies of the same picture",
    component: DuplicatesView,
    isTool: true,
  },
  geotag: {
    label: "Geotag",
    icon: "pin",
    hint: "Place pictures that have no position",
    component: GeotagView,
    isTool: true,
  },
  labels: {
    label: "Labels",
    icon: "tag",
    hint: "Suggest labels, from examples or words",
    component: LabelsView,
    isTool: true,
  },
};
