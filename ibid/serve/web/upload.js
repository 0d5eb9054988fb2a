import { api, path, withQuery } from "./api.js";
import { field, fill, form, grid, h, reporting, warnings } from "./dom.js";
import { accessChange, t } from "./texts.js";

const POLL = 1000; // milliseconds

export async function uploadView() {
  const [list, refusals] = [h("section"), h("section", { role: "alert" })];
  let shown;

  async function refresh() {
    const jobs = await api("jobs");
    if (shown === (shown = JSON.stringify(jobs))) return; // drawing again would take the keyboard's focus
    fill(list, jobs.length > 0 && grid([t("Name"), t("State"), t("Progress"), ""], jobs.map(row)));
  }

  function row(job) {
    const cancel = () => api(path`jobs/${job.id}`, null, "DELETE").then(refresh);
    const target = job.state === "held" ? withQuery("#/review", { name: job.name }) : job.document && path`#/document/${job.document}`;
    const [done, total] = [job.state === "done" ? job.pages || 1 : job.pages_done, job.pages || 1];
    return [
      target ? h("a", { href: target }, job.name) : job.name,
      job.replaced ? t("replaced version {}", job.replaced.version) : t(job.outcome ?? job.state),
      [h("progress", { value: done, max: total }), job.pages > 0 && ` ${done} / ${total}`],
      ["queued", "running"].includes(job.state) ? h("button", { onclick: cancel }, t("Cancel")) : [job.error, warnings(job.access.map(accessChange))],
    ];
  }

  async function send(values, element) {
    fill(refusals);
    const files = values.getAll("files");
    for (const file of files) {
      if (files.some((other) => other !== file && other.name === file.name)) {
        refusals.append(...warnings([`${file.name}: ${t("Several of these files have this name. Rename them.")}`]));
        continue;
      }
      const body = new FormData();
      body.append("file", file);
      for (const name of values.get("collection").split(/[,，]/)) if (name.trim()) body.append("collection", name);
      await api("documents", body).then(refresh, (error) => refusals.append(...warnings([`${file.name}: ${error.message.replace(`${file.name}: `, "")}`])));
    }
    element.elements.files.value = "";
  }

  await refresh();
  const timer = setInterval(reporting(() => (list.isConnected ? refresh() : clearInterval(timer))), POLL);
  return [
    form({ class: "row" }, send,
      field(t("Files"), h("input", { name: "files", type: "file", multiple: true, required: true })),
      field(t("Collection"), h("input", { name: "collection" })),
      h("button", { class: "main" }, t("Upload")),
    ),
    refusals,
    list,
  ];
}
