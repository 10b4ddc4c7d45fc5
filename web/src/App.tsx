import "./App.css";
import { FacetDrawer, FacetPanel } from "./facets/FacetPanel";
import { LibraryButton } from "./library/LibraryDialog";
import { StatusBar } from "./library/StatusBar";
import { Results } from "./results/Results";
import { DropZone } from "./search/DropZone";
import { SearchBox } from "./search/SearchBox";
import { HOME, route } from "./state/route";
import { Link } from "./ui/Link";
import { Viewer } from "./viewer/Viewer";

export function App() {
  const { view } = route.value;
  return (
    <div class="app">
      <header class="top">
        <Link class="brand" to={HOME}>
          <img src="/icon.svg" alt="" width={30} height={30} />
          <span>Findsight</span>
        </Link>
        <FacetDrawer />
        <SearchBox />
        <LibraryButton />
      </header>
      <Results />
      <FacetPanel />
      <StatusBar />
      {view !== null && <Viewer id={view} />}
      <DropZone />
    </div>
  );
}
