import "./focus.css";
import { FindingBoxes } from "../annotations/Boxes";
import { address } from "../api/client";
import { aspectOf, isUnit, nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { UnitContent } from "../describing/UnitContent";
import { MarkButtons } from "../feedback/MarkButtons";
import { Outline } from "../regions/Outline";
import { focused, hasRoomForPanel, loadingFocus } from "../state/focus";
import { go, route } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { Failure } from "../ui/messages";
import { isRecorded } from "../video/time";
import { Details } from "../viewer/Details";
import { FindSimilar } from "../viewer/FindSimilar";
import { Overlay } from "../viewer/Reasons";

const close = () => go({ focus: null });

/** The picture that all views are about: beside them where there is room, and else below. */
export function FocusPanel() {
  const { focus, view } = route.value;
  if (focus === null) return null;
  // The viewer covers the panel and says the same, but the results must keep their width.
  const item = view === null ? focused.value : null;
  const Content = hasRoomForPanel.value ? Panel : Bar;
  return (
    <aside
      class={hasRoomForPanel.value ? "focus-panel" : "focus-bar"}
      aria-label="In focus"
      data-item={focus}
    >
      {item ? <Content item={item} /> : <Failure of={loadingFocus} />}
      <IconButton icon="close" label="Close the panel" class="focus-close" onClick={close} />
    </aside>
  );
}

function Panel({ item }: { item: Item }) {
  return (
    <>
      {isUnit(item) ? <UnitContent key={item.id} unit={item} k={6} /> : <Preview item={item} />}
      <div class="details">
        <Details key={item.id} item={item} />
      </div>
    </>
  );
}

function Preview({ item }: { item: Item }) {
  return (
    <>
      <Link
        class="focus-picture"
        to={{ view: item.id }}
        aria-label={isRecorded(item) ? "Play" : "Open the picture"}
      >
        <span style={{ "--aspect": aspectOf(item) }}>
          <img src={address.preview(item)} alt="" />
          <Overlay />
          <Outline item={item} />
          <FindingBoxes item={item} />
        </span>
        <Icon name={isRecorded(item) ? "play" : "expand"} />
      </Link>
      <div class="focus-actions">
        <MarkButtons id={item.id} />
        <FindSimilar id={item.id} />
      </div>
    </>
  );
}

function Bar({ item }: { item: Item }) {
  return (
    <>
      {" "}
      <Link to={{ view: item.id }}>
        {isUnit(item) ? <Icon name="stack" /> : <img src={address.preview(item)} alt="" />}
        <b class="clipped">{nameOf(item)}</b> <small class="muted">Open</small>
      </Link>
      {!isUnit(item) && <MarkButtons id={item.id} />}
    </>
  );
}
