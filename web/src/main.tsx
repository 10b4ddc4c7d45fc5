import "./ui/theme.css";
import "./ui/controls.css";
import { render } from "preact";
import { App } from "./App";
import { keepFocusLoaded } from "./state/focus";
import { keepResultsCurrent } from "./state/results";
import { followHistory } from "./state/route";
import { pollStatus } from "./state/status";

followHistory();
pollStatus();
keepResultsCurrent();
keepFocusLoaded();
render(<App />, document.body);
