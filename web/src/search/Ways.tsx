import { useLayoutEffect, useRef } from "preact/hooks";
import { ColourSearch } from "../colour/ColourSearch";
import { FieldSearch } from "../describing/FieldSearch";
import { closeCanvas, drawnParts, openCanvas } from "../state/drawing";
import { isScored, kindsIn } from "../state/query";
import { search } from "../state/results";
import { route } from "../state/route";
import { Tuning } from "../tuning/Tuning";
import { Icon } from "../ui/Icon";
import { Popover } from "../ui/Popover";
import { SequenceButton } from "../video/Sequence";

/** The ways to search that need more room than the box. */
export function Ways() {
  const { canvas } = route.value;
  const kinds = kindsIn(route.value, drawnParts.value);
  const opener = useRef<HTMLButtonElement>(null);
  const wasOpen = useRef(canvas);
  useLayoutEffect(() => {
    // The focus was in the panel that has just gone.
    if (wasOpen.current && document.activeElement === document.body) opener.current?.focus();
    wasOpen.current = canvas;
  }, [canvas]);
  return (
    <div class="ways">
      <button
        ref={opener}
        type="button"
        class="button"
        aria-expanded={canvas}
        onClick={canvas ? closeCanvas : openCanvas}
      >
        <Icon name="draw" />
        Draw
      </button>
      <Popover id="colour-search" icon="palette" label="Colour" title="Search by colour">
        <ColourSearch />
      </Popover>
      <Popover id="field-search" icon="form" label="Fields" title="Search by fields">
        <FieldSearch />
      </Popover>
      <SequenceButton />
      {isScored(search.value) && (
        <Popover id="tuning" icon="tune" label="Tune" title="Tune the search">
          <Tuning kinds={kinds} />
        </Popover>
      )}
    </div>
  );
}
