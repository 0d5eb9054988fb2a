import "./document.css";
import { Download } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { address, fileUrl } from "../shared/address";
import { answer, api } from "../shared/api";
import { Choice } from "../shared/controls";
import { useAction } from "../shared/loading";
import { Failure, Notice } from "../shared/Notice";
import type { Mark } from "../source/geometry";
import { Pages } from "../source/Pages";
import type { PageSource, Point } from "../source/Sheet";
import { Cited } from "./Cited";
import { Flow } from "./Flow";
import type { Goal, Marks, Overview, Reading, Show } from "./reading";
import { t } from "./texts";

interface ViewerProps extends Reading {
  show: Show;
  goal?: Goal;
  sought?: string;
  onGoal: (goal: Goal) => void;
  /** With the last part of the url of a cell or a block. */
  onPick: (at: string) => void;
  onPage?: (page: number) => void;
}

/** A document as it is printed, as it was parsed, or both, with what is marked. Key it by the document's bytes. */
export function Viewer({ overview, marks, show, goal, sought, onGoal, onPick, onPage }: ViewerProps) {
  const { document, release, pages } = overview;
  const [hasPages, hasText] = [pages.length > 0 && show !== "text", pages.length === 0 || show !== "pages"];
  const [page, setPage] = useState<number>();
  const turnTo = useMemo(() => (goal?.page ? { page: goal.page, y: goal.y } : undefined), [goal]);
  const pick = (spot: string) => onPick(overview.spot_id.replace("{}", spot));

  const pickAt = useAction(async ({ page, x, y }: Point) => {
    const params = { path: { document: document.id, page }, query: { x, y, release } };
    const spot = await answer(api.GET("/v1/documents/{document}/pages/{page}/spot", { params }));
    if (spot) pick(spot);
  });

  function turned(to: number) {
    setPage(to);
    onPage?.(to);
  }

  return (
    <div class="viewer">
      <StandingNotice overview={overview} />
      <Failure error={pickAt.error} />
      <div class="panes">
        {hasPages && (
          <Pages
            pages={pages}
            source={sourceOf(overview)}
            marks={boxesOf(marks)}
            turnTo={turnTo}
            sought={sought}
            onPage={turned}
            onPoint={pickAt.run}
          />
        )}
        {hasText && (
          <Flow
            key={release}
            overview={overview}
            marks={marks}
            goal={goal}
            beside={page}
            onPage={hasPages ? undefined : onPage}
            sought={sought}
            onPick={pick}
          />
        )}
      </div>
      {marks && <Cited overview={overview} marks={marks} withRows={!hasText} onGoal={onGoal} onPick={pick} />}
    </div>
  );
}

function sourceOf({ document: { id, format, sha256 }, release }: Overview): PageSource {
  return {
    pdf: format === "pdf" ? { key: sha256, url: fileUrl(["documents", id, "file"], { release }) } : undefined,
    image: (page) => fileUrl(["documents", id, "pages", page, "image"], { release }),
  };
}

function boxesOf(marks?: Marks): Mark[] {
  const as = (kind: Mark["kind"], places: Marks["places"] = []) => places.map((place) => ({ ...place, kind }));
  return [...as("place", marks?.places), ...as("area", marks?.area), ...as("label", marks?.labels)];
}

function StandingNotice({ overview: { standing, document, release } }: { overview: Overview }) {
  if (standing === "present") return null;
  return (
    <Notice tone="warn">
      <p class="row">
        {t.standing[standing](document.version)}
        {standing !== "removed" && (
          <>
            <a href={address(["document", document.id])}>{t.toPresent}</a>
            <a href={address(["compare"], { before: `${document.id}@${release}`, after: document.id })}>
              {t.whatChanged}
            </a>
          </>
        )}
      </p>
    </Notice>
  );
}

export function ShowChoice({
  overview,
  shows,
  show,
  onShow,
}: {
  overview: Overview;
  shows: Show[];
  show: Show;
  onShow: (show: Show) => void;
}) {
  if (!overview.pages.length) return null;
  return <Choice label={t.show} options={shows.map((one) => [one, t[one]])} value={show} onChange={onShow} />;
}

export function OriginalLink({ overview: { document, release } }: { overview: Overview }) {
  return (
    <a
      class="button icon"
      href={fileUrl(["documents", document.id, "file"], { release })}
      title={t.original}
      aria-label={t.original}
    >
      <Download />
    </a>
  );
}
