/** What can fill the middle of the window. */

import { DuplicatesView } from "./duplicates/DuplicatesView";
import { LayoutView } from "./exploring/LayoutView";
import { NetworkView } from "./exploring/NetworkView";
import { OverviewView } from "./exploring/OverviewView";
import { SpiralView } from "./feedback/SpiralView";
import { LabelsView } from "./labels/LabelsView";
import { GeotagView } from "./places/GeotagView";
import { MapView } from "./places/MapView";
import { Results } from "./results/Results";

export const VIEWS = {
  grid: Results,
  layout: LayoutView,
  spiral: SpiralView,
  network: NetworkView,
  overview: OverviewView,
  map: MapView,
  duplicates: DuplicatesView,
  geotag: GeotagView,
  labels: LabelsView,
};
