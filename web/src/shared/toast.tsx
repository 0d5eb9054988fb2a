import { Store, useStore } from "./store";

const SHOWN_FOR = 4000; // milliseconds
const current = new Store("");
let timer: number | undefined;

/** Says briefly that something has been done. An error belongs beside its cause, in a Failure. */
export function toast(message: string): void {
  clearTimeout(timer);
  current.set(message);
  timer = setTimeout(() => current.set(""), SHOWN_FOR);
}

export function Toast() {
  const message = useStore(current);
  return <div aria-live="polite">{message && <p class="toast">{message}</p>}</div>;
}
