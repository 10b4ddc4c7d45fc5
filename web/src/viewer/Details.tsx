import "./details.css";
import { type ComponentChildren, Fragment } from "preact";
import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { Findings } from "../annotations/Findings";
import { captionField, isUnit, nameOf, textOf, valuesOf } from "../api/fields";
import type { Item } from "../api/types";
import { PlaceInTree } from "../browsing/PlaceInTree";
import { StripButton } from "../browsing/Strip";
import { Comments } from "../comments/Comments";
import { ItemViews } from "../describing/ItemViews";
import { ItemHistory } from "../history/History";
import { Rating } from "../history/Stars";
import { LabelSuggestion } from "../labels/LabelSuggestion";
import { Whereabouts } from "../places/Whereabouts";
import { showEdited } from "../state/focus";
import { equalTo, isScored } from "../state/query";
import { search } from "../state/results";
import { HOME, route } from "../state/route";
import { sentence } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { Note } from "../ui/messages";
import { Transcript } from "../video/Transcript";
import { isRecorded } from "../video/time";
import { Editor } from "./Editor";
import { factsOf } from "./facts";
import { Reasons } from "./Reasons";

export function Details({ item }: { item: Item }) {
  const [isEditing, setEditing] = useState(false);
  const caption = textOf(item, captionField(item));
  const damage = textOf(item, "damage");
  return (
    <>
      <header>
        <h2>{breakable(nameOf(item), /(?<=_)|(?=\.\w+$)/)}</h2>
        {may.value.edit && (
          <IconButton icon="pen" label="Edit" onClick={() => setEditing(!isEditing)} />
        )}
      </header>
      {item.offline && may.value.edit && (
        <Note>Only the preview is here. Connect the drive for the original.</Note>
      )}
      {damage && <Note>This file is damaged. {sentence(damage)}</Note>}
      {isEditing && <Editor item={item} onEdited={showEdited} onClose={() => setEditing(false)} />}
      {!isEditing && caption && !isUnit(item) && <p class="caption">{caption}</p>}
      {!isUnit(item) && <Rating key={item.id} item={item} />}
      {!isEditing && <Tags item={item} />}
      {isRecorded(item) && route.value.view !== null && <Transcript item={item} />}
      {isScored(search.value) && !isUnit(item) && <Reasons id={item.id} />}
      <Findings item={item} />
      <Comments item={item} />
      {!isUnit(item) && <Facts item={item} />}
      <Whereabouts item={item} />
      <StripButton item={item} />
      <ItemViews item={item} />
      {may.value.edit && <LabelSuggestion item={item} />}
      <ItemHistory item={item} />
    </>
  );
}

function Facts({ item }: { item: Item }) {
  return (
    <dl>
      {factsOf(item).map(([label, text]) => (
        <Fact key={label} label={label}>
          {text}
        </Fact>
      ))}
      <Fact label="Folder">
        <PlaceInTree item={item} />
      </Fact>
      {may.value.edit && (
        <Fact label="Path">
          <Path of={item.path} />
        </Fact>
      )}
      {may.value.edit &&
        item.companions?.map((path) => (
          <Fact key={path} label="Comes with">
            <Path of={path} />
          </Fact>
        ))}
    </dl>
  );
}

function Fact({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Its lines break after a folder, and not within a name. */
function Path({ of }: { of: string | null }) {
  return <span class="path">{breakable(of ?? "", /(?<=[/\\])/)}</span>;
}

const breakable = (text: string, at: RegExp) =>
  text.split(at).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {part}
    </Fragment>
  ));

/** Each leads to all the pictures that share it. */
function Tags({ item }: { item: Item }) {
  return (
    <p class="value-links">
      {valuesOf(item, "tag").map((value) => (
        <Link key={value} to={{ ...HOME, filters: [equalTo("tag", value)] }}>
          {value}
        </Link>
      ))}
    </p>
  );
}
