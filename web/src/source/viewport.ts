// What part of the column of pages is in view, how large, and how it is turned.

import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import {
  ACTUAL_SIZE,
  type Box,
  type Frame,
  fittingScale,
  frameAt,
  GAP,
  inPixels,
  type Layout,
  layOut,
  type Mark,
  mainMark,
  markedOn,
  openingScale,
  type PageSize,
  type Turns,
  turnedBox,
} from "./geometry";

export const MIN_SCALE = 0.25 * ACTUAL_SIZE;
export const MAX_SCALE = 5 * ACTUAL_SIZE;
const READING_LINE = 0.4; // of the view's height: where a mark is put, and what says which page is being read

/** Scrolls to somewhere, once the pages have their new places. It gives the page that it was aimed at, if any. */
type Move = (layout: Layout, view: HTMLElement) => number | undefined;

/** It is counted in pages and not in pixels, so it stays true while the scale changes. */
interface Position {
  /** The one that is being read. */
  page: number;
  /** The one at the top of the view, and how much of it is above that. */
  first: number;
  share: number;
}

export function useViewport(view: RefObject<HTMLElement | null>, pages: PageSize[], marks: Mark[], firstPage?: number) {
  const size = useSize(view);
  const [{ page, first, share }, setPosition] = useState<Position>({ page: 0, first: 0, share: 0 });
  const movedTo = useRef(-1);
  const [{ scale, turns, move }, setLook] = useState<{ scale: number; turns: Turns; move?: Move }>({
    scale: 0,
    turns: 0,
  });
  const zoomedByHand = useRef(false);
  const layout = useMemo(() => layOut(pages, scale, turns, size.width), [pages, scale, turns, size.width]);
  const firstFrame = layout.frames.find((frame) => frame.page === first);
  const top = firstFrame && firstFrame.top + share * firstFrame.height;
  const sizeOf = (number?: number) => pages.find((one) => one.page === number) ?? (pages[0] as PageSize);

  useLayoutEffect(() => {
    if (!view.current || !move) return;
    setPosition(positionOf(layout, view.current, move(layout, view.current)));
    movedTo.current = view.current.scrollTop;
  }, [move]);

  function onScroll(): void {
    if (!view.current || view.current.scrollTop === movedTo.current) return;
    movedTo.current = -1;
    setPosition(positionOf(layout, view.current));
  }

  function open(at: number | undefined, turned: Turns, shown: Mark[]): void {
    const opening = zoomedByHand.current ? scale : openingScale(sizeOf(at), shown, turned, size.width);
    setLook({ scale: opening, turns: turned, move: shown.length ? toMarks(shown, turned) : toPage(sizeOf(at).page) });
  }

  function showMarks(): void {
    open(mainMark(marks)?.page, turns, marks);
  }

  /** The point at these fractions of the view stays where it is. */
  function zoomTo(wanted: number, x = 0.5, y = READING_LINE): void {
    zoomedByHand.current = true;
    const limited = Math.min(Math.max(wanted, MIN_SCALE), MAX_SCALE);
    if (view.current) setLook({ scale: limited, turns, move: keeping(layout, view.current, x, y) });
  }

  function rotate(): void {
    const [turned, isAtMark] = [((turns + 1) % 4) as Turns, mainMark(marks)?.page === page];
    open(page, turned, isAtMark ? marks : []);
  }

  // A new mark that is in full view has just been clicked, and the page must not move under the pointer.
  useLayoutEffect(() => {
    if (scale && marks.length && view.current && !isInView(marks, turns, layout, view.current)) showMarks();
  }, [JSON.stringify(marks)]);

  useLayoutEffect(() => {
    if (!size.width || !pages.length) return;
    const at = page || (firstPage ?? mainMark(marks)?.page);
    open(at, turns, mainMark(marks)?.page === at ? marks : []);
  }, [size.width]);

  return {
    layout,
    scale,
    turns,
    page,
    /** The pages in view, and half a view's height around. */
    near: layout.frames.filter(
      (one) => top !== undefined && one.top < top + 1.5 * size.height && one.top + one.height > top - size.height / 2,
    ),
    onScroll,
    turnTo: (number: number, y = 0) =>
      setLook({ scale, turns, move: toPage(number, turns ? 0 : y, view.current?.scrollLeft) }),
    fit: () => zoomTo(fittingScale(sizeOf(page), turns, size.width)),
    zoomTo,
    rotate,
    showMarks,
  };
}

export type Viewport = ReturnType<typeof useViewport>;

function positionOf(layout: Layout, { scrollTop, clientHeight }: HTMLElement, aimedAt?: number): Position {
  const first = frameAt(layout, scrollTop + GAP) as Frame;
  const isAtEnd = scrollTop > 0 && scrollTop + clientHeight >= layout.height - 1;
  const line = isAtEnd ? layout.height : scrollTop + Math.min(clientHeight * READING_LINE, first.height / 2);
  const page = aimedAt ?? (frameAt(layout, line) as Frame).page;
  return { page, first: first.page, share: (scrollTop - first.top) / first.height };
}

function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measured = element.current as HTMLElement;
    const observer = new ResizeObserver(() => setSize({ width: measured.clientWidth, height: measured.clientHeight }));
    observer.observe(measured);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** To its top, or to a little above the height `y`. */
function toPage(page: number, y = 0, left?: number): Move {
  return ({ frames, width }, view) => {
    const frame = frames.find((one) => one.page >= page) ?? frames.at(-1);
    if (!frame) return undefined;
    const down = Math.max(y * frame.height - 4 * GAP, -GAP);
    view.scrollTo(left ?? (width - view.clientWidth) / 2, frame.top + down);
    return frame.page;
  };
}

/** The main mark, and all that is marked on its page. */
function markedPixels(marks: Mark[], turns: Turns, layout: Layout): [Box, Box] | null {
  const mark = mainMark(marks);
  const frame = layout.frames.find(({ page }) => page === mark?.page);
  if (!mark || !frame) return null;
  return [inPixels(frame, turnedBox(mark.bbox, turns)), inPixels(frame, markedOn(mark.page, marks, turns))];
}

/** Across, all that is marked is centred if it fits. Otherwise the main mark is, or its start is shown. */
function toMarks(marks: Mark[], turns: Turns): Move {
  return (layout, view) => {
    const [main, all] = markedPixels(marks, turns, layout) ?? [];
    if (!main || !all) return undefined;
    const [x0, , x1] = all[2] - all[0] <= view.clientWidth ? all : main;
    const left = Math.min((x0 + x1 - view.clientWidth) / 2, x0 - GAP);
    view.scrollTo(left, Math.min((main[1] + main[3]) / 2 - view.clientHeight * READING_LINE, main[1] - 2 * GAP));
    return mainMark(marks)?.page;
  };
}

function isInView(marks: Mark[], turns: Turns, layout: Layout, view: HTMLElement): boolean {
  const [main] = markedPixels(marks, turns, layout) ?? [];
  const { scrollLeft: left, scrollTop: top, clientWidth: width, clientHeight: height } = view;
  return !!main && main[0] >= left && main[2] <= left + width && main[1] >= top && main[3] <= top + height;
}

function keeping(before: Layout, view: HTMLElement, x: number, y: number): Move {
  const [across, down] = [view.scrollLeft + x * view.clientWidth, view.scrollTop + y * view.clientHeight];
  const was = frameAt(before, down);
  return ({ frames }) => {
    const now = frames.find(({ page }) => page === was?.page);
    if (!was || !now) return undefined;
    const growth = now.width / was.width;
    view.scrollTo(
      now.left + (across - was.left) * growth - x * view.clientWidth,
      now.top + (down - was.top) * growth - y * view.clientHeight,
    );
    return now.page;
  };
}
