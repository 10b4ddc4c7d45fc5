import "./App.css";
import { CanvasPanel } from "./canvas/CanvasPanel";
import { FacetDrawer, FacetPanel } from "./facets/FacetPanel";
import { LibraryButton } from "./library/LibraryDialog";
import { StatusBar } from "./library/StatusBar";
import { Results } from "./results/Results";
import { DropZone } from "./search/DropZone";
import { SearchBox } from "./search/SearchBox";
import { Ways } from "./search/Ways";
import { HOME, route } from "./state/route";
import { Link } from "./ui/Link";
import { Viewer } from "./viewer/Viewer";

export function App() {
  const { view, canvas } = route.value;
  return (
    <div class={canvas ? "app drawing" : "app"}>
      <header class="top">
        <Link class="brand" to={HOME}>
          <img src="/icon.svg" alt="" width={30} height={30} />
          <span>Findsight</span>
        </Link>
        <FacetDrawer />
        <SearchBox />
        <Ways />
        <LibraryButton />
      </header>
      {canvas && <CanvasPanel />}
      <Results />
      {!canvas && <FacetPanel />}
      <StatusBar />
      {view !== null && <Viewer id={view} />}
      <DropZone />
    </div>
  );
}
