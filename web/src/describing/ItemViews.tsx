import "./describing.css";
import { may } from "../accounts/account";
import type { Item } from "../api/types";
import { Description } from "./Description";
import { Files } from "./Files";
import { Fold } from "./Fold";
import { Structure } from "./Structure";
import { isUnit } from "./wording";

/** With the picture beside them, these are the three views that follow the item in focus. */
export function ItemViews({ item }: { item: Item }) {
  return (
    <div>
      <Fold title="Description" startsOpen={isUnit(item)}>
        <Description item={item} />
      </Fold>
      <Fold title="Structure" startsOpen={isUnit(item)}>
        <Structure item={item} />
      </Fold>
      {may.value.edit && Boolean(item.companions?.length) && (
        <Fold title="Files" startsOpen={false}>
          <Files item={item} />
        </Fold>
      )}
    </div>
  );
}
