import { GitCompareArrows, PanelLeft, Search } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { slots } from "../editor/slots";
import { address, type Route, setQuery } from "../shared/address";
import { IconButton } from "../shared/controls";
import { dotted, factsOf } from "../shared/format";
import { Await } from "../shared/Notice";
import { useIsNarrow } from "../shared/narrow";
import { useTitle } from "../shared/session";
import { useSettled } from "../shared/typing";
import { Warnings } from "../shared/Warnings";
import { Contents } from "./Contents";
import { DeadLink, isDead } from "./DeadLink";
import { Find } from "./Find";
import { documentOf, type Goal, type Overview, type Reading, type Show, useReading } from "./reading";
import { t } from "./texts";
import { OriginalLink, ShowChoice, Viewer } from "./Viewer";

/** #/document/ID?at=…, and #/hit/AT, to which a url leads. */
export function DocumentScreen({ screen, parts, query }: Route) {
  const at = query.get("at") ?? (screen === "hit" ? parts.at(-1) : undefined);
  const document = screen === "hit" ? documentOf(at ?? "") : (parts[0] ?? "");
  const reading = useReading(document, { at, mark: query.get("mark") ?? undefined }, query.get("release") ?? undefined);
  useTitle(reading.data?.overview.document.name);
  if (isDead(reading.error)) return <DeadLink document={document} />;
  return (
    <Await loaded={reading}>{(data) => <Opened key={data.overview.document.sha256} {...data} query={query} />}</Await>
  );
}

function Opened({ overview, marks, query }: Reading & { query: URLSearchParams }) {
  const isNarrow = useIsNarrow();
  const [hasContents, setHasContents] = useState(
    !isNarrow && (overview.sections.length > 1 || overview.tables.length > 1),
  );
  const { goal, page, turn, onPage } = usePosition(query);
  const shows: Show[] = isNarrow ? ["pages", "text"] : ["pages", "text", "both"];
  const show = shows.find((one) => one === query.get("show")) ?? "pages";
  const aboutTheWhole = overview.findings.flatMap(({ page, message }) => (page ? [] : [message]));
  const sought = query.get("find") ?? "";
  // Back leads to the hit that the reader came by, and not through every cell since.
  const pick = (at: string) =>
    setQuery({ at, mark: null, to: null }, { replace: Boolean(marks?.column || marks?.text) });

  function onShow(next: Show) {
    setQuery({ show: next }, { replace: true });
    if (show === "text" && page && page !== marks?.page) turn({ page }); // the pages open where the text was read
  }

  function onGoal(to: Goal) {
    turn(to);
    if (isNarrow) setHasContents(false);
  }

  return (
    <div class="document">
      <header class="bar">
        <IconButton
          icon={PanelLeft}
          label={t.contents}
          pressed={hasContents}
          onClick={() => setHasContents(!hasContents)}
        />
        <Title overview={overview} />
        <Find
          overview={overview}
          sought={sought}
          page={page}
          onSeek={(find) => setQuery({ find }, { replace: true })}
          onPick={pick}
          hasShortcut
        />
        <ShowChoice overview={overview} shows={shows} show={show} onShow={onShow} />
        <Actions overview={overview} />
      </header>
      <div class="document-warnings">
        <Warnings warnings={aboutTheWhole.filter((warning) => !marks?.warnings.includes(warning))} />
      </div>
      <div class="document-body">
        {hasContents && <Contents overview={overview} page={page} onGoal={onGoal} />}
        <Viewer
          overview={overview}
          marks={marks}
          show={show}
          goal={goal}
          sought={sought}
          onGoal={onGoal}
          onPick={pick}
          onPage={onPage}
        />
      </div>
    </div>
  );
}

/** The address follows the page that is being read, and the reader follows an address that names another place. */
function usePosition(query: URLSearchParams) {
  const [named, block] = [Number(query.get("page")) || undefined, query.get("to") ?? undefined];
  const [goal, setGoal] = useState<Goal | undefined>(named || block ? { page: named, block } : undefined);
  const [page, onPage] = useState<number>();
  const isTurning = useRef(false); // to a goal that says more than its address
  const settled = useSettled(page, 300);

  useEffect(() => {
    if (settled && settled !== named) setQuery({ page: settled, to: null }, { replace: true });
  }, [settled]);
  useEffect(() => {
    const isElsewhere = block ? block !== goal?.block : named && settled && named !== settled;
    if (isElsewhere && !isTurning.current) setGoal({ page: named, block });
    isTurning.current = false;
  }, [named, block]);

  function turn(to: Goal) {
    isTurning.current = to.page !== named || to.block !== block;
    setGoal(to);
    setQuery({ page: to.page, to: to.block });
  }

  return { goal, page, turn, onPage };
}

function Title({ overview: { document, pages } }: { overview: Overview }) {
  return (
    <div class="title">
      <h1 title={document.name}>{document.name}</h1>
      <p class="quiet small">
        {dotted(
          ...factsOf(document),
          pages.length && t.pageCount(pages.length),
          document.version > 1 && t.version(document.version),
        )}
      </p>
    </div>
  );
}

function Actions({ overview }: { overview: Overview }) {
  const { document, release, active } = overview;
  const before = document.version > 1 ? `${document.id}@v${document.version - 1}` : null;
  return (
    <div class="actions">
      <a
        class="button icon"
        href={address(["search"], { document: document.id })}
        title={t.searchHere}
        aria-label={t.searchHere}
      >
        <Search />
      </a>
      <a
        class="button icon"
        href={address(["compare"], { before, after: document.id })}
        title={t.compare}
        aria-label={t.compare}
      >
        <GitCompareArrows />
      </a>
      <OriginalLink overview={overview} />
      {slots.DocumentActions && <slots.DocumentActions document={document} release={release} active={active} />}
    </div>
  );
}
