import { api, withQuery } from "./api.js";
import { field, fill, form, h, notify } from "./dom.js";
import { cellTable } from "./tables.js";
import { place, t } from "./texts.js";
import { newPane, showPages } from "./viewer.js";

export async function reviewView(_, asked) {
  const [queue, content, pane] = [h("nav", { class: "contents" }), h("section", { class: "content" }), newPane()];
  const reason = () => field(t("Reason"), h("input", { name: "reason", required: true }));

  async function listFindings() {
    const items = await api("findings");
    const entry = (item, finding) => {
      const state = finding.accepted ? `${t("Accepted by")} ${finding.accepted.by}` : t(finding.severity);
      return h("li", {}, h("button", { onclick: () => open(item, finding) }, h("b", {}, `${place(finding)} ${state}`), ` ${finding.message}`));
    };
    const groups = items.map((item) =>
      h("details", { open: item.held || item.name === asked.get("name") },
        h("summary", {}, `${item.name} (${item.held ? t("held") : item.findings.filter(({ accepted }) => !accepted).length})`),
        h("ul", {}, item.findings.map((finding) => entry(item, finding))),
      ),
    );
    fill(queue, items.length ? groups : t("The gates found nothing. That is a machine's check, not a person's."));
  }

  async function open({ document }, finding) {
    const { version, parse, blocks, tables } = await api(withQuery("review/page", { document, page: finding.page }));
    const image = (page) => withQuery("v1/review/image", { document, page });
    const show = (where) => where.page && showPages(pane, image, where.page, where.bbox ? [{ ...where, strong: true }] : [], false);
    const decide = async (action, change) => {
      const outcome = await api(`review/${action}`, { document, expected_version: version, expected_parse: parse, ...change });
      await listFindings();
      fill(content);
      fill(pane);
      notify(outcome.refused ?? t("Recorded."), outcome.refused ? "error" : "done");
    };
    const editor = h("div", { class: "cell" }, t("Choose a block or a cell to correct it."));
    const edit = (part, target) => {
      show(part);
      const text = h("textarea", { name: "text", rows: 3 }, part.text);
      const submit = (values) => decide("correct", { ...target, expected_text: part.text, text: text.value, reason: values.get("reason") });
      fill(editor, form({ class: "row" }, submit, field(t("Right text"), text), reason(), h("button", { class: "main" }, t("Correct"))));
      text.focus();
    };
    const parts = blocks.map((block) => {
      const table = tables.find(({ id }) => id === block.table);
      if (!table) return h("button", { class: "block", onclick: () => edit(block, { target: block.id }) }, block.text || `[${block.type}]`);
      const { start, stop } = table.fragments.find((fragment) => fragment.block === block.id);
      const picked = (cell, row, column) => edit(cell, { target: table.id, row: start + row + 1, column: column + 1 });
      return cellTable(table.rows.slice(start, stop), table.header_rows - start, picked);
    });
    const accept = (values) => decide("accept", { findings: [finding.id], reason: values.get("reason") });
    fill(content, h("p", { class: "warning" }, finding.message), !finding.accepted && form({ class: "row" }, accept, reason(), h("button", {}, t("Accept"))), editor, parts);
    fill(pane);
    show(finding);
  }

  await listFindings();
  return h("div", { class: "split three" }, queue, content, pane);
}
