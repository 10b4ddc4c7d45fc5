import "./describing.css";
import type { ComponentChildren } from "preact";
import { may } from "../accounts/account";
import { isUnit } from "../api/fields";
import type { Item } from "../api/types";
import { Fold } from "../ui/Fold";
import { saysMore } from "../viewer/facts";
import { Description } from "./Description";
import { Files } from "./Files";
import { Structure } from "./Structure";

/** With the picture beside them, these are the three views that follow the item in focus. */
export function ItemViews({ item }: { item: Item }) {
  return (
    <>
      <View title="Description" startsOpen={isUnit(item) || saysMore(item)}>
        <Description item={item} />
      </View>
      <View title="Structure" startsOpen={isUnit(item)}>
        <Structure item={item} />
      </View>
      {may.value.edit && Boolean(item.companions?.length) && (
        <View title="Files" startsOpen={false}>
          <Files item={item} />
        </View>
      )}
    </>
  );
}

/** It stays as it was left, from item to item: apart for those that it opens for by itself. */
function View(props: { title: string; startsOpen: boolean; children: ComponentChildren }) {
  const { title, startsOpen } = props;
  return <Fold class="item-view" label={title} memory={`${title} ${startsOpen}`} {...props} />;
}
