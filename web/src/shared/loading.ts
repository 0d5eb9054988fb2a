import { useEffect, useRef, useState } from "preact/hooks";
import { Store, useStore } from "./store";

const changes = new Store(0);

/** Call it after any change to the base: all that is on the screen loads again. */
export function baseChanged(): void {
  changes.set(changes.value + 1);
}

export interface Loaded<T> {
  data: T | undefined;
  error: unknown;
  loading: boolean;
  reload: () => void;
}

/**
 * Loads again whenever `key` changes, compared as JSON; a null `load` asks for nothing. Data stays while the same key
 * reloads. With `keep` it also stays, as `loading`, until another key's arrives.
 */
export function useLoad<T>(
  load: ((signal: AbortSignal) => Promise<T>) | null,
  key: unknown[],
  { keep = false } = {},
): Loaded<T> {
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState<{ asked?: string; turn?: string; data?: T; error?: unknown }>({});
  const asked = JSON.stringify([load !== null, key]);
  const turn = `${asked} ${tries} ${useStore(changes)}`;
  const latestLoad = useRef(load);
  latestLoad.current = load;

  useEffect(() => {
    const request = new AbortController();
    const settle = (outcome: { data?: T; error?: unknown }) => {
      if (!request.signal.aborted) setLast({ asked, turn, ...outcome });
    };
    latestLoad.current?.(request.signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => request.abort();
  }, [asked, turn]);

  return {
    data: last.asked === asked || (keep && load) ? last.data : undefined,
    error: last.turn === turn ? last.error : undefined,
    loading: load !== null && last.turn !== turn,
    reload: () => setTries((count) => count + 1),
  };
}

/** For what a button or a form does: `run` keeps the error, and does nothing while it is still `busy`. */
export function useAction<Given extends unknown[]>(action: (...given: Given) => Promise<unknown>) {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const running = useRef(false);

  async function run(...given: Given): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await action(...given);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    } finally {
      running.current = false;
    }
  }

  return { run, ...state };
}
