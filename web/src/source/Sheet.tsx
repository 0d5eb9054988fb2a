import { useEffect, useRef, useState } from "preact/hooks";
import type { Frame, Mark, Turns } from "./geometry";
import { turnedBox } from "./geometry";
import type { PdfFile } from "./pdf";
import { useSought } from "./sought";
import { t } from "./texts";

const SETTLING = 60; // milliseconds; a page that only flies past is not drawn

/** The server's pictures stand in where there is no PDF, or where the browser cannot read it. */
export interface PageSource {
  pdf?: PdfFile;
  image: (page: number) => string;
}

export interface Point {
  page: number;
  x: number;
  y: number;
}

interface SheetProps {
  frame: Frame;
  turns: Turns;
  source: PageSource;
  marks: Mark[];
  sought?: string;
  onPoint?: (point: Point) => void;
}

/** One page. It is drawn upright and turned as a whole, so its marks and its text need no turning. */
export function Sheet({ frame, turns, source, marks, sought, onPoint }: SheetProps) {
  const { page, ...place } = frame;
  const [width, height] = turns % 2 ? [frame.height, frame.width] : [frame.width, frame.height];
  const [failed, setFailed] = useState(false);

  function point(event: MouseEvent & { currentTarget: HTMLElement }) {
    if (!getSelection()?.isCollapsed) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const [across, down] = [(event.clientX - left) / frame.width, (event.clientY - top) / frame.height];
    const [x, y] = turnedBox([across, down, across, down], (4 - turns) % 4);
    onPoint?.({ page, x, y });
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard picks the same places in the parsed text
    <div class="sheet" role="group" aria-label={t.page(page)} data-page={page} style={pixels(place)} onClick={point}>
      <div
        class="upright"
        style={{
          ...pixels({ left: (frame.width - width) / 2, top: (frame.height - height) / 2, width, height }),
          rotate: `${turns * 90}deg`,
        }}
      >
        {source.pdf && !failed ? (
          <Drawn file={source.pdf} page={page} width={width} sought={sought} onFail={setFailed} />
        ) : (
          <Picture url={source.image(page)} page={page} />
        )}
        {marks.map(({ kind, bbox: [x0 = 0, y0 = 0, x1 = 0, y1 = 0] }, index) => (
          <span
            key={index}
            class={`box ${kind}`}
            style={percents({ left: x0, top: y0, width: x1 - x0, height: y1 - y0 })}
          />
        ))}
      </div>
    </div>
  );
}

interface DrawnProps {
  file: PdfFile;
  page: number;
  width: number;
  sought?: string;
  onFail: (failed: true) => void;
}

function Drawn({ file: { key, url }, page, width, sought, onFail }: DrawnProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [layers, setLayers] = useState<HTMLElement[]>();
  useEffect(() => {
    const drawing = new AbortController();
    const timer = setTimeout(async () => {
      try {
        const { drawPage } = await import("./pdf");
        const drawn = await drawPage({ key, url }, page, width, drawing.signal);
        drawing.signal.throwIfAborted();
        holder.current?.replaceChildren(...drawn);
        setLayers(drawn);
      } catch {
        if (!drawing.signal.aborted) onFail(true);
      }
    }, SETTLING);
    return () => {
      clearTimeout(timer);
      drawing.abort();
    };
  }, [key, url, page, width, onFail]);
  useSought(holder, sought, layers);
  return (
    <>
      {!layers && <p class="spinner">{t.drawing}</p>}
      <div ref={holder} class="drawn" aria-busy={!layers} />
    </>
  );
}

function Picture({ url, page }: { url: string; page: number }) {
  const [broken, setBroken] = useState<string>();
  if (broken === url) return <p role="alert">{t.notLoaded}</p>;
  return <img src={url} alt={t.page(page)} onError={() => setBroken(url)} />;
}

export function pixels(lengths: Record<string, number>) {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}

function percents(shares: Record<string, number>) {
  return Object.fromEntries(Object.entries(shares).map(([name, share]) => [name, `${share * 100}%`]));
}
