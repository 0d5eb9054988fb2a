import "./check.css";
import { ChevronDown, ChevronUp, Pencil } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { SourcePane, Split } from "../document/SourcePane";
import { useItems } from "../numbers/items";
import { address, type Route, setQuery } from "../shared/address";
import { answer, api } from "../shared/api";
import { IconButton } from "../shared/controls";
import { dotted } from "../shared/format";
import { useLoad } from "../shared/loading";
import { Empty, Failure, Notice, Spinner } from "../shared/Notice";
import { useIsNarrow } from "../shared/narrow";
import { SourceButton } from "../shared/SourceButton";
import { Warnings } from "../shared/Warnings";
import { worded } from "../shared/wording";
import { type Claim, MarkedMemo, VERDICTS } from "./MarkedMemo";
import { MemoForm } from "./MemoForm";
import { DRAFT, keepMemo, keptMemo, type Memo } from "./memos";
import { t } from "./texts";

export function CheckScreen({ query }: Route) {
  const key = query.get("memo");
  const memo = useMemo(() => key && keptMemo(key), [key]);
  return memo ? <Checked memo={memo} query={query} /> : <MemoForm isLost={Boolean(key)} />;
}

function Checked({ memo, query }: { memo: Memo; query: URLSearchParams }) {
  const isNarrow = useIsNarrow();
  const body = { text: memo.text, about: memo.about.trim() || null };
  const checked = useLoad((signal) => answer(api.POST("/v1/check", { body, signal })), [query.get("memo")]);
  const claims = checked.data?.claims ?? [];
  const firstWrong = Math.max(
    claims.findIndex(({ verdict }) => verdict === "contradicted"),
    0,
  );
  const chosen = query.has("claim") ? Number(query.get("claim")) : firstWrong;
  const claim = claims[chosen];
  const choose = (index: number) => setQuery({ claim: index, source: null }, { replace: !isNarrow });

  return (
    <Split
      class="even"
      pane={claim && <ClaimSource claim={claim} index={Number(query.get("source"))} />}
      isAsked={query.has("claim")}
      onBack={() => setQuery({ claim: null }, { replace: true })}
    >
      <div class="checked">
        <div class="tally row">
          <h1 class="unseen">{t.title}</h1>
          {claims.length > 0 && <Tally claims={claims} chosen={chosen} onChoose={choose} />}
          <span class="grow" />
          <a class="button" href={address(["check"])} onClick={() => keepMemo(memo, DRAFT)}>
            <Pencil />
            {t.edit}
          </a>
        </div>
        <Warnings warnings={memo.warnings} />
        <Failure error={checked.error} retry={checked.reload} />
        {checked.loading && <Spinner label={t.checking} />}
        {checked.data && !claims.length && <Notice>{t.noClaims}</Notice>}
        <MarkedMemo text={memo.text} claims={claims} chosen={chosen} onChoose={choose} />
      </div>
    </Split>
  );
}

/** How many claims have each verdict. Each count leads to the next of them. */
function Tally({ claims, chosen, onChoose }: { claims: Claim[]; chosen: number; onChoose: (index: number) => void }) {
  return (
    <>
      {Object.entries(VERDICTS).map(([verdict, { tone, Icon }]) => {
        const own = [...claims.keys()].filter((index) => claims[index]?.verdict === verdict);
        const [name, next] = [t.verdicts[verdict as Claim["verdict"]], own.find((index) => index > chosen) ?? own[0]];
        return (
          <button
            key={verdict}
            type="button"
            class={`badge ${tone}`}
            title={t.nextOf(name)}
            disabled={!own.length}
            onClick={() => onChoose(next ?? chosen)}
          >
            <Icon />
            {name} {own.length}
          </button>
        );
      })}
      <span class="actions">
        <IconButton icon={ChevronUp} label={t.previous} disabled={chosen <= 0} onClick={() => onChoose(chosen - 1)} />
        <IconButton
          icon={ChevronDown}
          label={t.next}
          disabled={chosen >= claims.length - 1}
          onClick={() => onChoose(chosen + 1)}
        />
      </span>
    </>
  );
}

function ClaimSource({ claim, index }: { claim: Claim; index: number }) {
  const { verdict, sources } = claim;
  const { tone, Icon } = VERDICTS[verdict];
  const shown = (sources[index] ?? sources[0])?.url;
  const items = useItems();
  const takenAs = dotted(claim.organisation, claim.item && items.nameOf(claim.item), claim.period?.label);
  return (
    <>
      <section class="above-source" aria-label={t.claim} aria-live="polite">
        <div class="row">
          <h2>{claim.number}</h2>
          <span class={`badge ${tone}`}>
            <Icon />
            {t.verdicts[verdict]}
          </span>
          {takenAs && <span class="quiet small">{`${t.takenAs}: ${takenAs}`}</span>}
        </div>
        <p>{worded(items.named(claim.message))}</p>
        {sources.length > 1 && (
          <div>
            {sources.map((source, place) => (
              <SourceButton
                key={place}
                source={source}
                shown={shown}
                onShow={() => setQuery({ source: place }, { replace: true })}
              />
            ))}
          </div>
        )}
      </section>
      {shown ? <SourcePane url={shown} /> : <Empty title={t.noSource} />}
    </>
  );
}
