import { choose, h } from "./dom.js";

// `picked` gets the cell, and its row and column counted from 0 within `rows`.
export function cellTable(rows, headerRows, picked) {
  const covered = new Set();
  const table = h("table", { class: "cells" });
  rows.forEach((row, r) => {
    const cells = row.map((cell, c) => {
      if (covered.has(`${r},${c}`)) return null;
      const [rowspan, colspan] = [cell.rowspan ?? 1, cell.colspan ?? 1];
      for (let n = 0; n < rowspan * colspan; n++) covered.add(`${r + Math.floor(n / colspan)},${c + (n % colspan)}`);
      const onclick = (event) => {
        choose(event.currentTarget, table);
        return picked(cell, r, c);
      };
      const kind = typeof cell.value === "number" && "number";
      return h(r < headerRows ? "th" : "td", { rowspan, colspan, class: kind }, h("button", { onclick }, cell.text || "\u00a0"));
    });
    table.append(h("tr", {}, cells));
  });
  return h("div", { class: "scroll" }, table);
}

const plain = (text) => text.replaceAll("<br>", " ").replace(/\\([!-/:-@[-`{-~])/g, "$1");

// Text in which runs of lines are Markdown tables. `marked` are the passages to stress.
export function richText(text, marked = []) {
  return text.split(/((?:^\|.*\|$\n?)+)/m).map((part, index) => {
    if (index % 2 === 0) return part.trim() && h("p", { class: "text" }, stressed(part.trim(), marked));
    const rows = part.trim().split("\n").filter((line) => !line.startsWith("| --- ")).map((line, number) => {
      const cells = line.slice(1, -1).split(/(?<!\\)\|/).map((cell) => h(number ? "td" : "th", {}, plain(cell.trim())));
      return h("tr", { class: marked.includes(line) && "marked" }, cells);
    });
    return h("div", { class: "scroll" }, h("table", {}, rows));
  });
}

function stressed(text, marked) {
  const found = marked.find((passage) => passage && text.includes(passage));
  if (!found) return text;
  const [start, others] = [text.indexOf(found), marked.filter((passage) => passage !== found)];
  return [stressed(text.slice(0, start), others), h("mark", {}, found), stressed(text.slice(start + found.length), others)];
}
