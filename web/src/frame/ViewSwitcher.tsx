import "./views.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { may } from "../accounts/account";
import { route, type ViewName } from "../state/route";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { VIEWS } from "../views";

const NAMES = Object.keys(VIEWS) as ViewName[];

export function ViewSwitcher() {
  const { show } = route.value;
  const tabs = useRef<HTMLDivElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    tabs.current?.querySelector("[aria-current=page]")?.scrollIntoView({ block: "nearest" });
  }, [show]);
  useLayoutEffect(() => void menu.current?.togglePopover(false), [route.value]);

  const linkTo = (name: ViewName) =>
    ({ to: { show: name, at: "" }, "aria-current": name === show && "page" }) as const;
  return (
    <nav class="views" aria-label="Views">
      <div ref={tabs} class="view-tabs">
        {NAMES.filter((name) => !VIEWS[name].isTool).map((name) => (
          <Link key={name} class="view-tab" title={VIEWS[name].hint} {...linkTo(name)}>
            <Icon name={VIEWS[name].icon} />
            {VIEWS[name].label}
          </Link>
        ))}
      </div>
      {may.value.edit && (
        <>
          <button
            type="button"
            class="view-tab"
            popovertarget="tool-menu"
            aria-current={VIEWS[show].isTool && "page"}
          >
            Tools
            <Icon name="next" />
          </button>
          <div ref={menu} id="tool-menu" class="popover tool-menu" popover="auto">
            {NAMES.filter((name) => VIEWS[name].isTool).map((name) => (
              <Link key={name} {...linkTo(name)}>
                <Icon name={VIEWS[name].icon} />
                <b>{VIEWS[name].label}</b> <small class="muted">{VIEWS[name].hint}</small>
              </Link>
            ))}
          </div>
        </>
      )}
    </nav>
  );
}
