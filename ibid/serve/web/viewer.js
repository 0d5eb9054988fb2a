// Pages as they are printed, with boxes drawn over them.

import { path, withQuery } from "./api.js";
import { fill, h, notify } from "./dom.js";
import { t } from "./texts.js";

export function pageImages(documentId, release) {
  return (page) => withQuery(path`v1/documents/${documentId}/pages/${page}/image`, { release });
}

function box({ bbox: [x0, y0, x1, y1], strong }) {
  const element = h("span", { class: strong ? "box strong" : "box" });
  const [left, top, width, height] = [x0, y0, x1 - x0, y1 - y0].map((share) => `${share * 100}%`);
  Object.assign(element.style, { left, top, width, height });
  return element;
}

export function showPages(pane, imageOf, first, boxes = [], turnable = true) {
  const pages = [...new Set([first, ...boxes.map(({ page }) => page)])].sort((a, b) => a - b);
  const onload = () => {
    const target = pane.querySelector(".strong") ?? pane.querySelector(".box");
    if (!target) return;
    pane.scrollTop += target.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
  };
  const onerror = () => notify(t("The page could not be loaded."));
  const turn = (label, page) => h("button", { onclick: () => showPages(pane, imageOf, page), disabled: page < 1 }, t(label));
  const figures = pages.map((page) => {
    const image = h("img", { src: imageOf(page), alt: t("Page {}", page), onload, onerror });
    const marks = boxes.filter((place) => place.page === page).map(box);
    return h("figure", {}, h("figcaption", {}, t("Page {}", page)), h("div", { class: "page" }, image, marks));
  });
  fill(pane, figures, turnable && h("p", { class: "row" }, turn("Previous page", pages[0] - 1), turn("Next page", pages.at(-1) + 1)));
}

export function newPane() {
  return h("section", { class: "pane", tabindex: 0, "aria-label": t("Pages") });
}

// On a narrow screen the pane stands below the list.
export function reveal(pane) {
  if (matchMedia("(max-width: 800px)").matches) pane.scrollIntoView();
}
