import "./toast.css";
import { toast } from "./overlays";

export function Toast() {
  const { text, action } = toast.value ?? {};
  function act() {
    toast.value = null;
    action?.run();
  }
  return (
    <div class="toast" aria-live="polite">
      {text && (
        <p>
          <span>{text}</span>
          {action && (
            <button type="button" onClick={act}>
              {action.label}
            </button>
          )}
        </p>
      )}
    </div>
  );
}
