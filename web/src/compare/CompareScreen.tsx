import "./compare.css";
import { ArrowLeftRight } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { SourcePane, Split } from "../document/SourcePane";
import { type Route, setQuery } from "../shared/address";
import { answer, api, type Schemas } from "../shared/api";
import { IconButton } from "../shared/controls";
import { dotted, number } from "../shared/format";
import { useLoad } from "../shared/loading";
import { Await, Empty, Notice } from "../shared/Notice";
import { Warnings } from "../shared/Warnings";
import { ChangeRow } from "./ChangeRow";
import { SIDES } from "./marking";
import { SideChooser } from "./SideChooser";
import { t } from "./texts";

type Comparison = Schemas["Comparison"];

const AT_A_TIME = 100; // changes

export function CompareScreen({ query }: Route) {
  const asked = {
    before: query.get("before") ?? "",
    after: query.get("after") ?? "",
    section: query.get("section"),
    after_section: query.get("after_section"),
  };
  const isWhole = Boolean(asked.before && asked.after);
  const compared = useLoad(
    isWhole ? (signal) => answer(api.GET("/v1/compare", { params: { query: asked }, signal })) : null,
    [asked],
  );
  const chosen = query.has("change") ? Number(query.get("change")) : -1;
  const change = compared.data?.changes[chosen];
  useEffect(() => void document.querySelector(".change[aria-current]")?.scrollIntoView({ block: "nearest" }), [change]);

  function swap() {
    const { before, after } = compared.data ?? {};
    setQuery({
      before: asked.after,
      after: asked.before,
      section: after?.section?.id,
      after_section: before?.section?.id,
      change: null,
    });
  }

  return (
    <Split
      class="stacked"
      pane={change && <BothPages change={change} />}
      isAsked
      closes
      onBack={() => setQuery({ change: null }, { replace: true })}
    >
      <div class="screen">
        <div class="row">
          <h1>{t.compare}</h1>
          <IconButton icon={ArrowLeftRight} label={t.swap} disabled={!isWhole} onClick={swap} />
        </div>
        <div class="two-sides">
          {SIDES.map((side) => (
            <SideChooser key={side} side={side} query={query} />
          ))}
        </div>
        {!isWhole && (
          <Empty title={t.welcome}>
            <p>{t.welcomeHow}</p>
          </Empty>
        )}
        <Await loaded={compared}>
          {(comparison) => (
            <Changes comparison={comparison} chosen={chosen} shown={Number(query.get("more")) || AT_A_TIME} />
          )}
        </Await>
      </div>
    </Split>
  );
}

function Changes({ comparison, chosen, shown }: { comparison: Comparison; chosen: number; shown: number }) {
  const { counts, changes, warnings } = comparison;
  return (
    <>
      <div class="tallies quiet small" role="status">
        <Tally name={t.paragraphs} tally={counts.paragraphs} />
        <Tally name={t.rows} tally={counts.rows} />
        {counts.renumbered > 0 && <p>{t.renumbered(counts.renumbered)}</p>}
      </div>
      {warnings.length > 0 && (
        <details open={warnings.length <= 2}>
          <summary>{t.warnings(warnings.length)}</summary>
          <div class="stack">
            <Warnings warnings={warnings} />
          </div>
        </details>
      )}
      {!changes.length && <Notice tone="good">{t.same}</Notice>}
      <section class="changes" aria-label={t.changes}>
        <div class="two-sides names">
          {SIDES.map((side) => {
            const { document, section } = comparison[side];
            return <h2 key={side}>{dotted(document.name, t.versionName(document.version), section?.title)}</h2>;
          })}
        </div>
        {changes.slice(0, shown).map((change, index) => (
          <ChangeRow
            key={index}
            change={change}
            isChosen={index === chosen}
            onChoose={() => setQuery({ change: index }, { replace: chosen >= 0 })}
          />
        ))}
      </section>
      {changes.length > shown && (
        <button type="button" onClick={() => setQuery({ more: shown + AT_A_TIME }, { replace: true })}>
          {t.more} ({number(changes.length - shown)})
        </button>
      )}
    </>
  );
}

function Tally({ name, tally }: { name: string; tally: Schemas["Tally"] }) {
  const counts = Object.entries(tally).flatMap(([kind, count]) =>
    count ? [t.count(number(count), t.kinds[kind as keyof typeof tally])] : [],
  );
  return counts.length ? (
    <p>
      <strong>{name}</strong> {dotted(...counts)}
    </p>
  ) : null;
}

function BothPages({ change }: { change: Schemas["Change"] }) {
  return (
    <div class="both-pages">
      {SIDES.map((side) => {
        const url = change[side]?.url;
        return url ? <SourcePane key={side} url={url} label={t.sides[side]} /> : <Empty key={side} title={t.absent} />;
      })}
    </div>
  );
}
