// The parsed text is loaded in parts: the one that is wanted, and then its neighbours as the reader nears them.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { answer, api, type Schemas } from "../shared/api";
import type { Goal, Overview } from "./reading";

type Part = Schemas["FlowPart"];

const PARTS_KEPT = 6;
const NEAR = 1500; // pixels from an end, at which the next part is loaded

export function useFlowParts(view: RefObject<HTMLElement | null>, { document, release }: Overview) {
  const [{ parts, after, sought }, setShown] = useState<{ parts: Part[]; after?: () => void; sought?: Goal }>({
    parts: [],
  });
  const [error, setError] = useState<unknown>();
  const request = useRef<AbortController | null>(null);

  async function load(query: Goal & { part?: number }, arrived: (part: Part) => void): Promise<void> {
    request.current?.abort();
    request.current = new AbortController();
    const { signal } = request.current;
    try {
      const params = { path: { document: document.id }, query: { ...query, release } };
      const part = await answer(api.GET("/v1/documents/{document}/flow", { params, signal }));
      if (signal.aborted) return;
      setError(undefined);
      arrived(part);
    } catch (failure) {
      if (signal.aborted) return;
      request.current = null;
      setError(failure);
    }
  }

  function show(shown: Part[], then: () => void, goal?: Goal): void {
    setShown({
      parts: shown,
      sought: goal,
      after: () => {
        request.current = null;
        then();
      },
    });
  }

  /** Scrolls there, after loading it if need be. */
  function reach(goal: Goal): void {
    const element = view.current as HTMLElement;
    if (parts.length && scrollTo(element, goal)) {
      request.current?.abort();
      request.current = null;
    } else
      load({ block: goal.block, row: goal.row, page: goal.page }, (part) =>
        show([part], () => scrollTo(element, goal) || element.scrollTo(0, 0), goal),
      );
  }

  /** A `goal` near an end of its part can only come to the middle of the view once the next part is there. */
  function extend(goal?: Goal): void {
    const [element, first, last] = [view.current, parts[0], parts.at(-1)];
    if (!element || !first || !last || request.current) return;
    const keepPlace = () => (goal ? () => scrollTo(element, goal, { always: true }) : holdStill(element));
    if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR && last.part + 1 < last.parts) {
      load({ part: last.part + 1 }, (part) => show([...parts, part].slice(-PARTS_KEPT), keepPlace()));
    } else if (element.scrollTop < NEAR && first.part > 0) {
      load({ part: first.part - 1 }, (part) => show([part, ...parts].slice(0, PARTS_KEPT), keepPlace()));
    }
  }

  useLayoutEffect(() => {
    after?.();
    extend(sought);
  }, [parts]);

  return { parts, error, reach, extend: () => extend() };
}

function elementsAt(view: HTMLElement, { block, row, page }: Goal): HTMLElement[] {
  const own = block && `[data-block="${CSS.escape(block)}"]`;
  if (own && row) return [...view.querySelectorAll<HTMLElement>(`${own} tr[data-row="${row}"]`)];
  return [...view.querySelectorAll<HTMLElement>(own || `[data-pages~="${page}"]`)];
}

/** False if it is not loaded. What is in view already stays where it is, unless `always`. */
function scrollTo(view: HTMLElement, goal: Goal, { always = false } = {}): boolean {
  const found = elementsAt(view, goal);
  const frame = view.getBoundingClientRect();
  const isSeen = (element: Element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return goal.block ? top >= frame.top && bottom <= frame.bottom : bottom > frame.top && top < frame.bottom;
  };
  if (!found[0]) return false;
  const marked = found[0].querySelector(goal.row ? "[aria-selected=true]" : "mark");
  const [target, margin] = marked ? [marked, frame.height * 0.4] : [found[0], 12];
  if (always || !(marked ? [marked] : found).some(isSeen))
    view.scrollTop += target.getBoundingClientRect().top - frame.top - margin;
  marked?.scrollIntoView({ block: "nearest", inline: "nearest" });
  return true;
}

/** Gives what puts the line that is being read back in its place, after parts above it have come or gone. */
function holdStill(view: HTMLElement): () => void {
  const lines = [...view.querySelectorAll("[data-block]:not(figure), tbody tr")];
  const edge = view.getBoundingClientRect().top;
  const line = lines.find((element) => element.getBoundingClientRect().bottom > edge);
  const top = line?.getBoundingClientRect().top ?? 0;
  return () => {
    if (line?.isConnected) view.scrollTop += line.getBoundingClientRect().top - top;
  };
}
