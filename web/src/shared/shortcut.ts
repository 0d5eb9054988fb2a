import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

/** Puts the cursor into a field whenever a key is pressed that `isFor` it. */
export function useShortcut(field: RefObject<HTMLInputElement | null>, isFor: (event: KeyboardEvent) => boolean): void {
  useEffect(() => {
    function focus(event: KeyboardEvent) {
      if (!isFor(event)) return;
      event.preventDefault();
      field.current?.focus();
      field.current?.select();
    }
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);
}
