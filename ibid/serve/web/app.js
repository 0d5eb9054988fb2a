import { api } from "./api.js";
import { documentsView, documentView } from "./documents.js";
import { fill, h, notify, reporting } from "./dom.js";
import { releasesView } from "./releases.js";
import { reviewView } from "./review.js";
import { hitView, searchView } from "./search.js";
import { language, t } from "./texts.js";
import { uploadView } from "./upload.js";

const VIEWS = new Map(Object.entries({
  search: searchView, hit: hitView, documents: documentsView, document: documentView,
  upload: uploadView, review: reviewView, releases: releasesView,
}));
const [header, main, footer] = ["header", "main", "footer"].map((tag) => document.querySelector(tag));
let turn = 0;

async function route(token) {
  const [target, query] = location.hash.slice(2).split("?");
  const [name, ...parts] = (target || "search").split("/").map(decodeURIComponent);
  const mine = ++turn;
  for (const link of header.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  notify(null);
  main.ariaBusy = "true";
  try {
    const content = await (VIEWS.get(name) ?? searchView)(parts, new URLSearchParams(query), token);
    if (mine !== turn) return; // a slow answer must not replace a later view
    fill(main, content);
    (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  } catch (error) {
    if (mine !== turn) return;
    fill(main); // what stood here would look like the answer
    throw error;
  } finally {
    if (mine === turn) main.ariaBusy = "false";
  }
}

function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

async function start() {
  document.documentElement.lang = language;
  fill(footer, `${t("Documents are parsed with")} `, h("a", { href: "https://github.com/opendatalab/MinerU" }, "MinerU"));
  const token = await api("token");
  const tabs = ["Search", "Documents", ...(token.scope === "read" ? [] : ["Upload", "Review"]), "Releases"];
  fill(header,
    h("strong", {}, "ibid"),
    h("nav", {}, tabs.map((tab) => h("a", { href: `#/${tab.toLowerCase()}` }, t(tab)))),
    h("button", { onclick: switchLanguage }, language === "zh" ? "English" : "中文"),
    h("form", { method: "post", action: "signout" }, h("button", {}, t("Sign out"))),
  );
  addEventListener("hashchange", reporting(() => route(token)));
  await route(token);
}

reporting(start)();
