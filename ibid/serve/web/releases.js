import { api, path, withQuery } from "./api.js";
import { field, fill, grid, h, warnings } from "./dom.js";
import { accessChange, language, t } from "./texts.js";

export async function releasesView(_, __, token) {
  const [list, changes] = [h("section"), h("section", { class: "content", role: "status" })];
  const admin = token.scope === "admin";

  async function compare(names, before, after) {
    const diff = await api(path`releases/${before}/diff/${after}`);
    const lines = [
      ...diff.added.map(({ name }) => `+ ${name}`),
      ...diff.removed.map(({ name }) => `− ${name}`),
      ...diff.changed.map(({ after: { name }, what }) => `~ ${name}: ${what.join(", ")}`),
      ...diff.settings.map((name) => `~ ${name}`),
    ];
    const onchange = (event) => compare(names, event.target.value, after);
    fill(changes,
      h("h2", {}, `${before} → ${after}`),
      field(t("Compare with"), h("select", { onchange }, names.map((name) => h("option", { selected: name === before }, name)))),
      lines.length ? h("ul", {}, lines.map((line) => h("li", {}, line))) : h("p", {}, t("They are the same.")),
    );
  }

  async function switchTo(target, expected_release) {
    const { access } = await api(withQuery(target, { expected_release }), {}).finally(refresh);
    fill(changes, warnings(access.map(accessChange)));
  }

  async function refresh() {
    const releases = (await api("releases")).sort((a, b) => b.name.slice(1) - a.name.slice(1));
    const names = releases.map(({ name }) => name);
    const shown = releases.find(({ active }) => active)?.name;
    const action = (label, target) => admin && h("button", { onclick: () => switchTo(target, shown) }, t(label));
    const rows = releases.map(({ name, active, created_at, documents, note }, index) => [
      [name, active && h("b", {}, ` ${t("Active")}`)],
      new Date(created_at).toLocaleString(language),
      documents,
      note,
      h("span", { class: "row" },
        names[index + 1] && h("button", { onclick: () => compare(names, names[index + 1], name) }, t("Changes")),
        active ? action("Roll back", "releases/rollback") : action("Activate", path`releases/${name}/activate`),
      ),
    ]);
    fill(list, grid([t("Name"), t("Created"), t("Documents"), t("Note"), ""], rows));
  }

  await refresh();
  return h("div", { class: "split" }, list, changes);
}
