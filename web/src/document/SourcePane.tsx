import { ArrowLeft, Maximize2, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address } from "../shared/address";
import { IconButton } from "../shared/controls";
import { Await } from "../shared/Notice";
import { useIsNarrow } from "../shared/narrow";
import { Find } from "./Find";
import { citeOf, documentOf, type Goal, type Show, useReading } from "./reading";
import { t } from "./texts";
import { OriginalLink, ShowChoice, Viewer } from "./Viewer";

interface SourcePaneProps {
  /** Of a hit, a cell or some words. */
  url: string;
  label?: string;
}

/** A cited place in its document, beside whatever cites it. */
export function SourcePane({ url, label = t.source }: SourcePaneProps) {
  // Where the reader has gone on to, from this url.
  const [moved, setMoved] = useState<{ from: string; at?: string; goal?: Goal; sought?: string }>();
  const here = moved?.from === url ? moved : { from: url };
  const [show, setShow] = useState<Show>("pages");
  const cite = here.at ? { at: here.at } : citeOf(url);
  const document = documentOf(cite.at ?? "");
  const reading = useReading(document, cite);
  const onPick = (at: string) => setMoved({ ...here, at });

  return (
    <section class="source-pane" aria-label={label} aria-busy={reading.loading && Boolean(reading.data)}>
      <Await loaded={reading}>
        {({ overview, marks }) => (
          <>
            <div class="bar">
              <h2 class="title" title={overview.document.name}>
                {overview.document.name}
              </h2>
              <Find
                overview={overview}
                sought={here.sought ?? ""}
                onSeek={(sought) => setMoved({ ...here, sought })}
                onPick={onPick}
              />
              <ShowChoice overview={overview} shows={["pages", "text"]} show={show} onShow={setShow} />
              <div class="actions">
                <OriginalLink overview={overview} />
                <a
                  class="button icon"
                  href={address(["document", document], { ...cite })}
                  title={t.open}
                  aria-label={t.open}
                >
                  <Maximize2 />
                </a>
              </div>
            </div>
            <Viewer
              key={overview.document.sha256}
              overview={overview}
              marks={marks}
              show={show}
              goal={here.goal}
              sought={here.sought}
              onGoal={(goal) => setMoved({ ...here, goal })}
              onPick={onPick}
            />
          </>
        )}
      </Await>
    </section>
  );
}

interface SplitProps {
  /** What stands beside the children. */
  pane: ComponentChildren;
  /** Whether the reader has asked for it. Where there is room for only one of the two, it then takes their place. */
  isAsked: boolean;
  /** Whether it can be closed on a wide screen too. */
  closes?: boolean;
  onBack: () => void;
  class?: string;
  children: ComponentChildren;
}

export function Split({ pane, isAsked, closes, onBack, class: kind = "", children }: SplitProps) {
  const isNarrow = useIsNarrow();
  const isCovered = isNarrow && isAsked && Boolean(pane);
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    back.current?.focus();
    return () => void (isCovered && opener instanceof HTMLElement && setTimeout(() => opener.focus()));
  }, [isCovered]);
  return (
    <div class={`split ${kind}`}>
      <div class="lead" inert={isCovered}>
        {children}
      </div>
      {pane && (!isNarrow || isAsked) && (
        <div class="side">
          {isNarrow && (
            <button ref={back} type="button" class="plain back" onClick={onBack}>
              <ArrowLeft />
              {t.back}
            </button>
          )}
          {pane}
          {closes && !isNarrow && <IconButton icon={X} label={t.close} onClick={onBack} />}
        </div>
      )}
    </div>
  );
}
