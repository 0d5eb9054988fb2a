import "./numbers.css";
import { Sheet } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { Split } from "../document/SourcePane";
import { changedAddress, type Route, setQuery } from "../shared/address";
import { answer, api, download, type Schemas } from "../shared/api";
import { Choice } from "../shared/controls";
import { dotted } from "../shared/format";
import { useAction, useLoad } from "../shared/loading";
import { Await, Empty, Failure, Notice } from "../shared/Notice";
import { useIsNarrow } from "../shared/narrow";
import { worded } from "../shared/wording";
import { Asking } from "./Asking";
import { Chart, plotsOf } from "./Chart";
import { FigurePane } from "./FigurePane";
import { useItems } from "./items";
import { type Choosing, NumberGrid } from "./NumberGrid";
import { type Figure, groupsOf, isYearly, keyOf, nameOf as ownerOf } from "./pivot";
import { t } from "./texts";

const BUDGET = 1_500_000; // characters, or about 3,000 numbers
const STARTERS = {
  size: ["revenue", "operating_income", "net_income"],
  margins: ["gross_margin", "operating_margin", "net_margin"],
  cash: ["operating_cash_flow", "capex", "free_cash_flow"],
  balance: ["total_assets", "total_liabilities", "cash"],
};

export function NumbersScreen({ query }: Route) {
  const items = useItems();
  const isNarrow = useIsNarrow();
  const asked = {
    items: query.getAll("item"),
    organisations: query.getAll("organisation"),
    periods: query.getAll("period"),
    scope: query.has("parent") ? ("parent" as const) : null,
  };
  const load = (signal: AbortSignal) => answer(api.POST("/v1/numbers", { body: { ...asked, budget: BUDGET }, signal }));
  const found = useLoad(asked.items.length ? load : null, [asked], { keep: true });
  const saving = useAction(() =>
    download(api.POST("/v1/numbers/file", { body: { ...asked, release: found.data?.release }, parseAs: "blob" })),
  );

  const chosen = found.data?.numbers.find((figure) => keyOf(figure) === query.get("number"));
  const onChoose = (figure: Figure) =>
    setQuery({ number: keyOf(figure), source: null }, { replace: !isNarrow && Boolean(chosen) });
  const pane = chosen && <FigurePane figure={chosen} query={query} />;

  return (
    <Split
      class="even"
      pane={pane}
      isAsked
      closes
      onBack={() => setQuery({ number: null, source: null }, { replace: true })}
    >
      <div class="screen">
        <div class="row">
          <h1 class="grow">{t.numbers}</h1>
          <label class="row quiet">
            <input
              type="checkbox"
              checked={query.has("parent")}
              onChange={(event) => setQuery({ parent: event.currentTarget.checked })}
            />
            {t.parentOnly}
          </label>
          <button
            type="button"
            disabled={!found.data?.numbers.length || found.loading || saving.busy}
            onClick={() => saving.run()}
          >
            <Sheet />
            {t.excel}
          </button>
        </div>
        <Asking query={query} items={items} />
        <Failure error={saving.error} />
        {!asked.items.length && <Starters />}
        <Await loaded={found}>
          {(numbers) => (
            <div class="stack" aria-busy={found.loading}>
              <Found numbers={numbers} query={query} items={items} chosen={chosen} onChoose={onChoose} />
            </div>
          )}
        </Await>
      </div>
    </Split>
  );
}

function Starters() {
  return (
    <Empty title={t.welcome}>
      <p>{t.welcomeHow}</p>
      <div class="row">
        {Object.entries(STARTERS).map(([name, item]) => (
          <a key={name} class="button" href={changedAddress({ item })}>
            {t.starters[name as keyof typeof STARTERS]}
          </a>
        ))}
      </div>
    </Empty>
  );
}

type FoundProps = Choosing & {
  numbers: Schemas["Numbers"];
  query: URLSearchParams;
  items: ReturnType<typeof useItems>;
};

function Found({
  numbers: { numbers, missing, next_offset },
  query,
  items: { nameOf, named },
  ...choosing
}: FoundProps) {
  // Years and quarters in one row are hard to read, so they are shown apart unless the periods have been named.
  const isMixed = numbers.some(isYearly) && !numbers.every(isYearly);
  const length = (isMixed && (query.get("length") ?? (!query.has("period") && "years"))) || "all";
  const groups = useMemo(
    () => groupsOf(numbers.filter((one) => length === "all" || isYearly(one) === (length === "years"))),
    [numbers, length],
  );
  const shownNames = new Set(groups.flatMap(({ lines }) => lines.map(({ name }) => name)));
  const leftOut = [...new Set(numbers.map(ownerOf))].filter((name) => !shownNames.has(name));
  const plots = plotsOf(groups, nameOf);
  const plot = plots.find((one) => one.key === query.get("chart")) ?? plots[0];
  return (
    <>
      {next_offset && <Notice tone="warn">{t.partial}</Notice>}
      {isMixed && (
        <div class="row">
          <Choice
            label={t.periods}
            options={Object.entries(t.lengths)}
            value={length}
            onChange={(length) => setQuery({ length }, { replace: true })}
          />
          {leftOut.length > 0 && (
            <p class="quiet small">{(length === "years" ? t.onlyInterim : t.onlyYears)(leftOut)}</p>
          )}
        </div>
      )}
      {plot && (
        <div class="card stack">
          <select
            class="chart-choice"
            aria-label={t.chartOf}
            value={plot.key}
            onChange={(event) => setQuery({ chart: event.currentTarget.value }, { replace: true })}
          >
            {plots.map(({ key, title }) => (
              <option key={key} value={key}>
                {title}
              </option>
            ))}
          </select>
          <Chart plot={plot} {...choosing} />
        </div>
      )}
      {numbers.length ? (
        <NumberGrid groups={groups} nameOf={nameOf} {...choosing} />
      ) : (
        <Notice tone="warn">{t.nothing}</Notice>
      )}
      {missing.length > 0 && (
        <details class="missing card" open={missing.length <= 5 || !numbers.length}>
          <summary>{t.missing(missing.length)}</summary>
          <dl>
            {missing.map(({ item, organisation, period, reason }, index) => (
              <div key={index}>
                <dt>{dotted(organisation, nameOf(item), period)}</dt>
                <dd class="quiet">{worded(named(reason))}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </>
  );
}
