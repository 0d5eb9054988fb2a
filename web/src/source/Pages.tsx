import "./pages.css";
import { ChevronDown, ChevronUp, Crosshair, Minus, Plus, RotateCw } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { IconButton } from "../shared/controls";
import { ACTUAL_SIZE, type Mark, type PageSize } from "./geometry";
import { type PageSource, type Point, pixels, Sheet } from "./Sheet";
import { t } from "./texts";
import { MAX_SCALE, MIN_SCALE, useViewport, type Viewport } from "./viewport";

const ZOOM_STEP = 1.25;
const WHEEL_TO_DOUBLE = 300; // pixels of a wheel or a pinch

interface PagesProps {
  /** At least one. Keep the array for as long as the document is the same. */
  pages: PageSize[];
  source: PageSource;
  marks: Mark[];
  /** The page to open on, in place of the marks. Each new object turns to its page. */
  turnTo?: { page: number; y?: number };
  sought?: string;
  onPage?: (page: number) => void;
  onPoint?: (point: Point) => void;
}

/** A document's pages as they are printed, in one column. Only those near the view are drawn. It fills its parent. */
export function Pages({ pages, source, marks, turnTo, sought, onPage, onPoint }: PagesProps) {
  const view = useRef<HTMLDivElement>(null);
  const viewport = useViewport(view, pages, marks, turnTo?.page);
  const { layout, scale, page } = viewport;

  useEffect(() => {
    if (turnTo && scale) viewport.turnTo(turnTo.page, turnTo.y);
  }, [turnTo]);
  useEffect(() => {
    if (page) onPage?.(page);
  }, [page]);

  function onWheel(event: WheelEvent & { currentTarget: HTMLElement }) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const zoomed = scale * 2 ** (-event.deltaY / WHEEL_TO_DOUBLE);
    viewport.zoomTo(zoomed, (event.clientX - left) / width, (event.clientY - top) / height);
  }

  function onKeyDown(event: KeyboardEvent) {
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (factor && !event.ctrlKey && !event.metaKey) viewport.zoomTo(scale * factor);
  }

  return (
    <div class="pages">
      <PageTools viewport={viewport} pages={pages} hasMarks={marks.length > 0} />
      <div
        ref={view}
        class="desk"
        role="group"
        aria-label={t.pages}
        tabIndex={0}
        onScroll={viewport.onScroll}
        onWheel={onWheel}
        onKeyDown={onKeyDown}
      >
        <div style={pixels({ width: layout.width, height: layout.height })}>
          {viewport.near.map((frame) => (
            <Sheet
              key={frame.page}
              frame={frame}
              turns={viewport.turns}
              source={source}
              marks={marks.filter((mark) => mark.page === frame.page)}
              sought={sought}
              onPoint={onPoint}
            />
          ))}
        </div>
      </div>
    </div>
  );
}

function PageTools({ viewport, pages, hasMarks }: { viewport: Viewport; pages: PageSize[]; hasMarks: boolean }) {
  const { page, scale, turnTo, zoomTo } = viewport;
  const index = pages.findIndex((one) => one.page === page);
  const [previous, next] = [pages[index - 1], pages[index + 1]];
  return (
    <div class="tools">
      <IconButton
        icon={ChevronUp}
        label={t.previous}
        disabled={!previous}
        onClick={() => turnTo(previous?.page ?? page)}
      />
      <IconButton icon={ChevronDown} label={t.next} disabled={!next} onClick={() => turnTo(next?.page ?? page)} />
      <input
        class="page-number"
        inputMode="numeric"
        aria-label={t.pageNumber}
        value={page || ""}
        onFocus={(event) => event.currentTarget.select()}
        onChange={(event) => turnTo(Number(event.currentTarget.value) || page)}
      />
      <span class="quiet grow">/ {pages.at(-1)?.page}</span>
      {hasMarks && <IconButton icon={Crosshair} label={t.toMark} onClick={viewport.showMarks} />}
      <IconButton
        icon={Minus}
        label={t.zoomOut}
        disabled={scale <= MIN_SCALE}
        onClick={() => zoomTo(scale / ZOOM_STEP)}
      />
      <button type="button" class="plain zoom" title={t.fit} onClick={viewport.fit}>
        {Math.round((100 * scale) / ACTUAL_SIZE)}%<span class="unseen"> {t.fit}</span>
      </button>
      <IconButton
        icon={Plus}
        label={t.zoomIn}
        disabled={scale >= MAX_SCALE}
        onClick={() => zoomTo(scale * ZOOM_STEP)}
      />
      <IconButton icon={RotateCw} label={t.rotate} onClick={viewport.rotate} />
    </div>
  );
}
