import "./ui/theme.css";
import "./ui/controls.css";
import { render } from "preact";
import { App } from "./App";
import { reopenAccess } from "./accounts/Access";
import { learnWhoIsLooking } from "./accounts/account";
import { startCollecting } from "./collecting/start";
import { keepOwnFacetsCurrent } from "./facets/names";
import { listenForMarks } from "./feedback/keys";
import { keepFocusLoaded } from "./state/focus";
import { keepResultsCurrent } from "./state/results";
import { followHistory } from "./state/route";
import { keepPlacesOverReload } from "./state/scrolling";
import { pollStatus } from "./state/status";

followHistory();
await learnWhoIsLooking();
reopenAccess();
// A search that ran before the first status would count as stale, and run again.
Promise.all([pollStatus(), startCollecting()]).then(keepResultsCurrent);
keepOwnFacetsCurrent();
keepFocusLoaded();
keepPlacesOverReload();
listenForMarks();
render(<App />, document.body);
