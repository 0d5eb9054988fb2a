import { api, path, withQuery } from "./api.js";
import { choose, field, fill, form, h, warnings } from "./dom.js";
import { richText } from "./tables.js";
import { place, t } from "./texts.js";
import { newPane, pageImages, reveal, showPages } from "./viewer.js";

const FACTS = ["collection", "organisation", "year", "kind", "publisher"];
const NO_ANSWER = 0.2;

export async function searchView(_, asked) {
  const [{ documents }, organisations] = await Promise.all([api("documents"), api("organisations")]);
  const select = (name, options) =>
    options.length > 0 &&
    field(t(name), h("select", { name }, [["", t("Any")], ...options].map(([value, label]) => h("option", { value, selected: asked.get(name) === value }, label))));
  const valuesOf = (fact) =>
    fact === "organisation" ? organisations : new Set(documents.flatMap((item) => (fact === "collection" ? item.collections : (item.facts[fact] ?? []))));
  const submit = (values) => (location.hash = withQuery("#/search", Object.fromEntries(values)));
  const bar = form(
    { role: "search" },
    submit,
    h("p", { class: "row" },
      h("input", { name: "q", type: "search", value: asked.get("q"), required: true, maxlength: 2000, autofocus: true, "aria-label": t("Question"), placeholder: t("Name the company, the year or the standard") }),
      h("button", { class: "main" }, t("Search")),
    ),
    h("details", { open: [...asked.keys()].some((key) => key !== "q") },
      h("summary", {}, t("Filters")),
      h("p", { class: "row" },
        FACTS.map((fact) => select(fact, [...valuesOf(fact)].sort().map((value) => [value, value]))),
        select("document", documents.map(({ id, name }) => [id, name])),
        field(t("Best of each document"), h("input", { name: "each", type: "checkbox", checked: asked.has("each") })),
      ),
    ),
  );
  if (!documents.length) return [bar, h("p", {}, t("There are no documents yet."))];
  return [bar, asked.get("q") && (await results(asked))];
}

async function results(asked) {
  const where = Object.fromEntries(FACTS.filter((fact) => asked.has(fact)).map((fact) => [fact, asked.get(fact)]));
  const query = { query: asked.get("q"), where, documents: asked.getAll("document"), per_document: asked.has("each") ? 2 : null };
  const { release, hits, without_hits, note, not_in_base } = await api("search", query);
  if (!hits.length) return h("p", {}, note ?? t("No hits."));
  const [list, pane] = [h("section"), newPane()];
  const cards = hits.map((hit, index) =>
    card(hit, release, () => {
      choose(cards[index], list);
      showHit(pane, hit, release);
      reveal(pane);
    }),
  );
  fill(
    list,
    not_in_base.length > 0 && warnings([`${t("Not in the base")}: ${not_in_base.join("; ")}`]),
    hits.every(({ score }) => score < NO_ANSWER) && warnings([t("The base probably has no answer to this.")]),
    cards,
    without_hits.length > 0 && h("p", {}, `${t("Nothing on it in")}: ${without_hits.map(({ name }) => name).join(", ")}`),
  );
  choose(cards[0], list);
  showHit(pane, hits[0], release);
  return h("div", { class: "split" }, list, pane);
}

export async function hitView(parts) {
  const [id, named] = [parts.at(-1), parts.at(-2)];
  const [hit, pane] = [await api(named ? path`releases/${named}/hits/${id}` : path`hits/${id}`), newPane()];
  const { release } = hit;
  showHit(pane, hit, release);
  return h("div", { class: "split" }, h("section", {}, card(hit, release, () => showHit(pane, hit, release))), pane);
}

function card(hit, release, onclick) {
  const about = [release, t(hit.origin), hit.score?.toFixed(2)].filter(Boolean).join(" · ");
  const inDocument = withQuery(path`#/document/${hit.document.id}`, { release, table: hit.table, section: !hit.table && hit.section_id, page: hit.page });
  const quote = h("div", { class: "quote", onclick }, richText(hit.text, hit.highlights?.map(({ text }) => text)));
  requestAnimationFrame(() => {
    const bottom = quote.querySelector("mark")?.getBoundingClientRect().bottom;
    if (bottom) quote.scrollTop = bottom - quote.getBoundingClientRect().bottom + quote.clientHeight / 4;
  });
  return h("article", { class: "hit" },
    h("h2", {}, h("button", { onclick }, [hit.document.name, place(hit)].filter(Boolean).join(" · "))),
    h("p", { class: "quiet" }, hit.section.slice(-3).join(" › ")),
    warnings([...hit.warnings, ...(hit.superseded_by ? [`${t("Superseded by")}: ${hit.superseded_by}`] : [])]),
    quote,
    h("p", { class: "row quiet" },
      about,
      h("a", { href: path`at/${hit.id}` }, t("Link to this hit")),
      h("a", { href: inDocument }, t("Open the document")),
    ),
  );
}

function showHit(pane, hit, release) {
  const highlights = hit.highlights ?? [];
  if (!hit.page) return fill(pane, h("h2", {}, place(hit)), richText(hit.text, highlights.map(({ text }) => text)));
  const strong = highlights.flatMap(({ boxes }) => boxes.map((box) => ({ ...box, strong: true })));
  const boxes = hit.boxes.map((box) => ({ ...box, strong: !hit.highlights })); // a thin frame is lost among a table's rules
  showPages(pane, pageImages(hit.document.id, release), hit.page, [...boxes, ...strong]);
}
