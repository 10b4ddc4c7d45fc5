import "./describing.css";
import { address, api } from "../api/client";
import { nameOf, textOf } from "../api/fields";
import { useReply } from "../api/reply";
import type { Item } from "../api/types";
import { quoted } from "../state/query";
import { reruns } from "../state/results";
import { HOME } from "../state/route";
import { counted, date, listed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Failure } from "../ui/messages";
import { routeTo } from "./requests";
import { levelOf } from "./wording";

/** What stands in the place of a unit's picture: the first `k` of the pictures below it. */
export function UnitContent({ unit, k }: { unit: Item; k: number }) {
  const where = `in:${quoted(`#${unit.id} ${nameOf(unit).slice(0, 60)}`)}`;
  const [found, loading] = useReply(
    (signal) => api.search({ where, k, sort: "date" }, signal),
    [unit.id, reruns.value],
  );
  return (
    <section class="unit-content" aria-label="Content">
      <div>
        {found?.hits.map((hit) => (
          <Link key={hit.id} to={routeTo(hit.id)} title={nameOf(hit)}>
            <img src={address.preview(hit)} alt={nameOf(hit)} loading="lazy" />
          </Link>
        ))}
      </div>
      {found?.total === 0 && (
        <p class="no-media">
          <Icon name="stack" />
          No pictures are filed here
        </p>
      )}
      {Boolean(found?.total) && (
        <Link class="button" to={{ ...HOME, filters: [where], focus: unit.id }}>
          Show {counted(found?.total ?? 0, "picture")}
        </Link>
      )}
      <Failure of={loading} />
    </section>
  );
}

/** What a tile shows of a unit. */
export function UnitCard({ unit }: { unit: Item }) {
  return (
    <span class="unit-card">
      <b>{nameOf(unit)}</b>{" "}
      <small class="clipped">{listed(levelOf(unit), date(textOf(unit, "date")))}</small>
    </span>
  );
}
