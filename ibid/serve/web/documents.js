import { api, path, withQuery } from "./api.js";
import { fill, grid, h, warnings } from "./dom.js";
import { cellTable, richText } from "./tables.js";
import { place, t } from "./texts.js";
import { newPane, pageImages, reveal, showPages } from "./viewer.js";

const BUDGET = 200_000; // characters at a time

export async function documentsView() {
  const { documents } = await api("documents");
  if (!documents.length) return h("p", {}, t("There are no documents yet."));
  const rows = documents.map(({ id, name, pages, collections, facts, warnings: count }) => [
    h("a", { href: path`#/document/${id}` }, name),
    pages || "",
    collections.join(", "),
    ["organisation", "standard", "period", "kind", "publisher", "date"].flatMap((fact) => facts[fact] ?? []).join(" · "),
    count || "",
  ]);
  return grid(["Name", "Pages", "Collection", "Facts", "Warnings"].map((name) => t(name)), rows);
}

export async function documentView([id], asked) {
  const outline = await api(withQuery(path`documents/${id}/sections`, { release: asked.get("release") }));
  const read = (part, options) => api(withQuery(path`documents/${id}/` + part, { release: outline.release, ...options }));
  const [{ tables }, content, pane] = [await read("tables"), h("section", { class: "content" }), newPane()];
  const show = (page, boxes) => page && showPages(pane, pageImages(id, outline.release), page, boxes);
  const download = (part, label, format) => h("a", { href: withQuery(path`v1/documents/${id}/` + part, { release: outline.release, format }) }, label);
  const more = (next, action) => next && h("button", { onclick: () => action(next) }, t("More"));

  async function openText(part, offset = 0) {
    const passage = await read(part, { offset, budget: BUDGET });
    const parts = passage.text.split(/\[TABLE: (t\d+)\]/).map((text, index) =>
      index % 2 ? h("button", { onclick: () => openTable(text) }, `${t("Tables")} ${text}`) : richText(text),
    );
    const [first] = passage.blocks;
    fill(content, warnings(passage.warnings), h("p", { class: "quiet" }, first && place(first)), parts, more(passage.next_offset, (next) => openText(part, next)));
    show(first?.page, first?.bbox ? [first] : []);
  }

  async function openTable(name, first_row) {
    const answer = await read(path`tables/${name}`, { format: "cells", first_row, budget: BUDGET });
    const { table, cells } = answer;
    const about = h("p", { class: "cell", role: "status" });
    const picked = (cell, row, column) => {
      const value = typeof cell.value === "number" && `${t("Value")} ${cell.value}${cell.scale > 1 ? ` × ${cell.scale.toLocaleString("en")}` : ""}`;
      const parts = [cell.group, column && cells[row][0].text, table.columns[column], value, cell.unit, cell.currency, cell.period?.label, place(cell), t(cell.origin ?? "native")];
      fill(about, parts.filter(Boolean).join(" · "));
      show(cell.page, [cell, cell.rest].filter((part) => part?.bbox).map((part) => ({ ...part, strong: true })));
      if (cell.page) reveal(pane);
    };
    fill(content,
      h("h2", {}, table.caption ?? name),
      h("p", { class: "row quiet" }, table.unit, download(path`tables/${name}/file`, "xlsx", "xlsx"), download(path`tables/${name}/file`, "CSV", "csv")),
      warnings(answer.warnings),
      about,
      cellTable(cells, table.header_rows - answer.first_row + 1, picked),
      answer.footnotes.map((note) => h("p", { class: "quiet" }, note)),
      more(answer.next_row, (next) => openTable(name, next)),
    );
    show(answer.row_pages[0]);
  }

  const item = (label, page, onclick, level = 1) => {
    const entry = h("li", {}, h("button", { onclick }, label, page && h("small", {}, page)));
    entry.style.marginLeft = `${(level - 1) * 0.7}em`;
    return entry;
  };
  const openSection = (section) => openText(path`sections/${section}`);
  const contents = h("nav", { class: "contents" },
    h("details", { open: asked.has("table") },
      h("summary", {}, `${t("Tables")} (${tables.length})`),
      h("ul", {}, tables.map((table) => item(`${table.id} ${table.caption ?? table.text_before?.slice(-30) ?? ""}`, table.pages[0], () => openTable(table.id)))),
    ),
    h("details", { open: true },
      h("summary", {}, t("Outline")),
      h("ul", {},
        item(t("Full text"), null, () => openText("markdown")),
        outline.sections.map((section) => item(section.title, section.page, () => openSection(section.id), section.level)),
      ),
    ),
  );
  if (asked.has("table")) await openTable(asked.get("table"));
  else if (asked.has("section")) await openSection(asked.get("section"));
  else await openText(asked.has("page") ? path`pages/${asked.get("page")}` : "markdown");
  show(Number(asked.get("page")));
  return [h("h1", {}, outline.document.name, h("small", {}, outline.release), h("small", {}, download("file", t("Original file")))), h("div", { class: "split three" }, contents, content, pane)];
}
