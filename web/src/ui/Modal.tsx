import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./IconButton";
import { sheet } from "./overlays";

interface Props {
  label: string;
  class: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Modal({ label, onClose, ...rest }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  const cancel = (event: Event) => {
    event.preventDefault();
    onClose();
  };
  return <dialog ref={ref} aria-label={label} closedby="any" onCancel={cancel} {...rest} />;
}

/** A modal with a title bar. */
export function Sheet({ label, class: extra, onClose, children }: Props) {
  return (
    <Modal label={label} class={`sheet ${extra}`} onClose={onClose}>
      <div class="sheet-title">
        <h2>{label}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </Modal>
  );
}

/** Where the dialog stands that `openSheet` was given. */
export function AskedSheet() {
  return sheet.value;
}
