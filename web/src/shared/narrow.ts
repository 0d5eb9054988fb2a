import { Store, useStore } from "./store";

const query = matchMedia("(max-width: 800px)");
const narrow = new Store(query.matches);
query.addEventListener("change", () => narrow.set(query.matches));

/** Whether there is no room for two panes, as on a phone. */
export function useIsNarrow(): boolean {
  return useStore(narrow);
}
