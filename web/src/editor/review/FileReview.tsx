import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { fileUrl, setQuery } from "../../shared/address";
import { answer, api, type Schemas } from "../../shared/api";
import { place } from "../../shared/format";
import { baseChanged, useLoad } from "../../shared/loading";
import { Await } from "../../shared/Notice";
import { useTitle } from "../../shared/session";
import { useSettled } from "../../shared/typing";
import type { Mark } from "../../source/geometry";
import { Pages } from "../../source/Pages";
import type { Point } from "../../source/Sheet";
import { CorrectionForm, correctionTitle, spotKey } from "../CorrectionForm";
import { FileHeader } from "./FileHeader";
import { Findings } from "./Findings";
import { afterDecision, byUrgency, type Chosen, type Finding, type ReviewFile } from "./file";
import { chosenAt, ParsedPage } from "./ParsedPage";
import { t } from "./texts";

/** A file's findings, what was read on a page, and that page as it is printed, side by side. */
export function FileReview({ file, query }: { file: ReviewFile; query: URLSearchParams }) {
  useTitle(file.name);
  const findings = byUrgency(file.findings);
  const finding = findings.find(({ id }) => id === query.get("finding")) ?? findings[0];
  const page = Number(query.get("page")) || finding?.page || file.pages[0]?.page;
  const [turnTo, setTurnTo] = useState(page ? { page } : undefined);
  const first = useRef(finding?.id);
  const [chosen, setChosen] = useState<Chosen>();
  const asked = { document: file.document, page };
  const parsed = useLoad(
    (signal) => answer(api.GET("/v1/review/page", { params: { query: asked }, signal })),
    [asked],
    { keep: true },
  );

  function show(shown: Finding) {
    setChosen(undefined);
    setQuery({ finding: shown.id, page: shown.page ?? page }, { replace: true });
    if (shown.page && shown.id === finding?.id) setTurnTo({ page: shown.page });
  }

  // The pages follow a mark by themselves, but some findings have only a page.
  useEffect(() => {
    if (finding?.page && !finding.bbox && finding.id !== first.current) setTurnTo({ page: finding.page });
    first.current = undefined;
  }, [finding?.id]);

  const choose = (one: Chosen | undefined) => file.may_change && one && setChosen(one);
  return (
    <div class="review">
      <FileHeader file={file} />
      <div class="review-body">
        <Findings file={file} findings={findings} current={finding} onShow={show} />
        <section class="parsed" aria-label={t.parsed}>
          <div class="tools">
            <h2>{t.parsed}</h2>
            <span class="quiet">{place({ page })}</span>
            {file.may_change && <span class="quiet small hint">{t.pickHint}</span>}
          </div>
          <div class="parsed-page" aria-busy={parsed.loading}>
            <Await loaded={parsed}>
              {(data) => <ParsedPage parsed={data} finding={finding} chosen={chosen} onChoose={choose} />}
            </Await>
          </div>
          {chosen && <Correcting file={file} chosen={chosen} onEnd={() => setChosen(undefined)} />}
        </section>
        {file.pages.length > 0 && (
          <Printed
            file={file}
            mark={markOf(chosen ?? finding)}
            turnTo={turnTo}
            onPoint={(point) => choose(parsed.data && chosenAt(parsed.data, point))}
          />
        )}
      </div>
    </div>
  );
}

function markOf(spot: Chosen | Finding | undefined): Mark | undefined {
  return spot?.page && spot.bbox ? { page: spot.page, bbox: spot.bbox, kind: "place" } : undefined;
}

interface PrintedProps {
  file: ReviewFile;
  mark?: Mark;
  turnTo?: { page: number };
  onPoint: (point: Point) => void;
}

function Printed({ file: { document, sha256, format, pages }, mark, turnTo, onPoint }: PrintedProps) {
  const source = {
    pdf: format === "pdf" ? { key: sha256, url: fileUrl(["review", "file"], { document }) } : undefined,
    image: (page: number) => fileUrl(["review", "image"], { document, page }),
  };
  const [inView, setInView] = useState<number>();
  const settled = useSettled(inView, 200);
  useEffect(() => void (settled && setQuery({ page: settled }, { replace: true })), [settled]);
  return (
    <section class="printed" aria-label={t.printed}>
      <Pages
        pages={useMemo(() => pages, [sha256])}
        source={source}
        marks={mark ? [mark] : []}
        turnTo={turnTo}
        onPage={setInView}
        onPoint={onPoint}
      />
    </section>
  );
}

function Correcting({ file, chosen, onEnd }: { file: ReviewFile; chosen: Chosen; onEnd: () => void }) {
  const corrections = (file.corrections ?? []).filter((made) => spotKey(made) === spotKey(chosen));

  function end(outcome?: Schemas["Reviewed"]) {
    // The keyboard goes on where it was.
    document.querySelector<HTMLElement>(".parsed-page :is([aria-selected=true], [aria-pressed=true])")?.focus();
    onEnd();
    if (outcome) afterDecision(outcome);
    else baseChanged(); // somebody else may have got there first
  }

  return (
    <section
      class="correcting stack"
      aria-label={correctionTitle(chosen)}
      onKeyDown={({ key, isComposing }) => key === "Escape" && !isComposing && end()}
    >
      <h3>{correctionTitle(chosen)}</h3>
      <CorrectionForm
        key={spotKey(chosen)}
        of={{ document: file.document, expected_parse: file.parse }}
        picked={{ ...chosen, corrections }}
        onSaved={end}
        onCancel={() => end()}
      />
    </section>
  );
}
