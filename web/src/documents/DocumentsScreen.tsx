import { ArrowDown, ArrowUp } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { address, type Query, type Route, setQuery } from "../shared/address";
import { answer, api, type Schemas } from "../shared/api";
import { Scroller } from "../shared/controls";
import { dotted, fact, factName } from "../shared/format";
import { useLoad } from "../shared/loading";
import { Await, Empty } from "../shared/Notice";
import { useDraft, useSettled } from "../shared/typing";
import { Filters, NoDocuments, useFacets, whereOf } from "./Filters";
import { t } from "./texts";

const PAGE_SIZE = 100;
const ORDERS = ["name", "organisation", "period", "kind", "pages", "warnings"] as const;
type Order = (typeof ORDERS)[number];

export function DocumentsScreen({ query }: Route) {
  const facets = useFacets();
  const asked = {
    words: query.get("q") ?? "",
    where: Object.entries(whereOf(query)).map(([key, value]) => `${key}=${value}`),
    order: ORDERS.find((one) => one === query.get("order")) ?? "name",
    descending: query.has("descending"),
    offset: Math.max(Math.floor(Number(query.get("offset"))) || 0, 0),
    limit: PAGE_SIZE,
  };
  const list = useLoad((signal) => answer(api.GET("/v1/browse", { params: { query: asked }, signal })), [asked], {
    keep: true,
  });
  const refilter = (changes: Query) => setQuery({ ...changes, offset: null });

  return (
    <div class="screen">
      <div class="row">
        <h1>{t.documents}</h1>
        <p class="quiet" role="status">
          {list.data && t.count(list.data.total)}
        </p>
      </div>
      {facets.data?.documents === 0 ? (
        <NoDocuments />
      ) : (
        <>
          <div class="row">
            <NameFilter words={asked.words} />
            <Filters facets={facets.data} query={query} onChange={refilter} alsoClears={["q"]} />
          </div>
          <Await loaded={list}>
            {({ documents, total }) => (
              <div class="stack" aria-busy={list.loading}>
                {total ? (
                  <List documents={documents} order={asked.order} descending={asked.descending} onSort={refilter} />
                ) : (
                  <Empty title={t.noMatch} />
                )}
                {total > PAGE_SIZE && <Pager offset={asked.offset} total={total} />}
              </div>
            )}
          </Await>
        </>
      )}
    </div>
  );
}

function NameFilter({ words }: { words: string }) {
  const [draft, setDraft] = useDraft(words);
  const settled = useSettled(draft);
  useEffect(() => void (settled !== words && setQuery({ q: settled, offset: null }, { replace: true })), [settled]);
  return (
    <input
      class="name-filter"
      type="search"
      autofocus
      maxLength={200}
      aria-label={t.byName}
      placeholder={t.byName}
      value={draft}
      onInput={(event) => setDraft(event.currentTarget.value)}
    />
  );
}

interface ListProps {
  documents: Schemas["DocumentInfo"][];
  order: Order;
  descending: boolean;
  onSort: (changes: Query) => void;
}

function List({ documents, order, descending, onSort }: ListProps) {
  const Arrow = descending ? ArrowDown : ArrowUp;
  const heading = (by: Order, name: string, kind?: string) => (
    <th scope="col" class={kind} aria-sort={by === order ? (descending ? "descending" : "ascending") : undefined}>
      <button
        type="button"
        class="plain"
        onClick={() => onSort({ order: by, descending: by === order && !descending })}
      >
        {name}
        {by === order && <Arrow />}
      </button>
    </th>
  );
  return (
    <Scroller label={t.documents}>
      <table class="list documents">
        <thead>
          <tr>
            {heading("name", t.name)}
            {heading("organisation", factName("organisation"))}
            {heading("period", factName("period"))}
            {heading("kind", factName("kind"))}
            <th scope="col">{factName("collection")}</th>
            {heading("pages", t.pages, "number")}
            {heading("warnings", t.warnings, "number")}
          </tr>
        </thead>
        <tbody>
          {documents.map((one) => (
            <tr key={one.id}>
              <th scope="row">
                <a href={address(["document", one.id])}>{one.name}</a>{" "}
                {one.version > 1 && <span class="badge">v{one.version}</span>}
              </th>
              <td>{fact(one, "organisation") || fact(one, "standard")}</td>
              <td>{fact(one, "period") || fact(one, "date") || fact(one, "year")}</td>
              <td>{dotted(fact(one, "kind"), fact(one, "form"), [one.facts.publisher].flat()[0])}</td>
              <td>{one.collections.join(", ")}</td>
              <td class="number">{one.pages || ""}</td>
              <td class="number">{one.warnings > 0 && <span class="badge warn">{one.warnings}</span>}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function Pager({ offset, total }: { offset: number; total: number }) {
  function turn(to: number) {
    setQuery({ offset: Math.max(to, 0) || null });
    document.querySelector("main")?.scrollTo(0, 0);
  }
  return (
    <nav class="row end" aria-label={t.pager}>
      <span class="quiet">{t.range(Math.min(offset + 1, total), Math.min(offset + PAGE_SIZE, total))}</span>
      <button type="button" disabled={!offset} onClick={() => turn(offset - PAGE_SIZE)}>
        {t.previous}
      </button>
      <button type="button" disabled={offset + PAGE_SIZE >= total} onClick={() => turn(offset + PAGE_SIZE)}>
        {t.next}
      </button>
    </nav>
  );
}
