import "./App.css";
import { AccountButton } from "./accounts/AccountButton";
import { may } from "./accounts/account";
import { ForEditors } from "./accounts/SignIn";
import { Strip } from "./browsing/Strip";
import { CanvasPanel } from "./canvas/CanvasPanel";
import { Tray } from "./collecting/Tray";
import { FacetDrawer, FacetPanel } from "./facets/FacetPanel";
import { PendingMarks } from "./feedback/PendingMarks";
import { FocusPanel } from "./frame/FocusPanel";
import { ViewSwitcher } from "./frame/ViewSwitcher";
import { LibraryButton } from "./library/LibraryDialog";
import { StatusBar } from "./library/StatusBar";
import { DropZone } from "./search/DropZone";
import { SearchBox } from "./search/SearchBox";
import { Ways } from "./search/Ways";
import { HOME, route } from "./state/route";
import { Tour } from "./tour/Tour";
import { Link } from "./ui/Link";
import { AskedSheet } from "./ui/Modal";
import { Toast } from "./ui/Toast";
import { Viewer } from "./viewer/Viewer";
import { VIEWS } from "./views";

export function App() {
  const { view, canvas, show } = route.value;
  const Middle = VIEWS[show].isTool && !may.value.edit ? ForEditors : VIEWS[show].component;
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
        <div class="top-end">
          {may.value.edit && <LibraryButton />}
          <AccountButton />
        </div>
      </header>
      {canvas && <CanvasPanel />}
      <ViewSwitcher />
      <Middle />
      <PendingMarks />
      <FocusPanel />
      {!canvas && <FacetPanel />}
      <div class="below">
        <Strip />
        <Toast />
        <Tray />
        <AskedSheet />
        <StatusBar />
      </div>
      <Tour />
      {view !== null && <Viewer id={view} />}
      <DropZone />
    </div>
  );
}
