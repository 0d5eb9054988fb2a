// A hit's text is prose, then perhaps a table in Markdown. A card shows what answers the question, and a little around it.

import type { Schemas } from "../shared/api";
import type { Span } from "../shared/Stressed";

type Hit = Schemas["Hit"];

const BEFORE = 50; // characters of prose that are shown around what is marked
const AFTER = 130;
const ROWS_UNMARKED = 4; // that are shown where none is marked

export interface TableLine {
  cells: string[];
  isMarked: boolean;
}

export interface Excerpt {
  prose: string;
  spans: Span[];
  header: string[];
  /** Null stands for rows that are left out. */
  rows: (TableLine | null)[];
}

const length = (text: string) => [...text].length;

/** Its url, with its marked rows and sentences. */
export function markedUrl({ url, text, highlights }: Hit): string {
  const marks = highlights.map((one) =>
    one.row ? `r${one.row}` : length(text.slice(0, Math.max(text.indexOf(one.text), 0))),
  );
  return marks.length ? `${url}?mark=${marks.join(",")}` : url;
}

export function whole({ kind, text, highlights }: Hit): Excerpt {
  const lines = text.split("\n");
  const rule = kind === "table" ? lines.findLastIndex((line) => /^\| ---( \| ---)* \|$/.test(line)) : -1;
  const prose = rule > 0 ? lines.slice(0, rule - 1).join("\n") : text;
  const spans = highlights.flatMap((one) => {
    const start = prose.indexOf(one.text);
    return start < 0 ? [] : [{ start: length(prose.slice(0, start)), stop: length(prose.slice(0, start) + one.text) }];
  });
  if (rule <= 0) return { prose, spans, header: [], rows: [] };
  const rows = lines
    .slice(rule + 1)
    .map((line) => ({ cells: cellsOf(line), isMarked: highlights.some((one) => one.text === line) }));
  return { prose, spans, header: cellsOf(lines[rule - 1] as string), rows };
}

function cellsOf(line: string): string[] {
  return line
    .slice(1, -1)
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));
}

export function shortened({ prose, spans, header, rows }: Excerpt): Excerpt {
  return { ...proseAround(prose, spans, header.length > 0), header, rows: rowsAround(rows) };
}

/** Before a table, it is the end that says what the table is. */
function proseAround(prose: string, spans: Span[], leadsToTable: boolean): Pick<Excerpt, "prose" | "spans"> {
  const letters = [...prose];
  const [first, last] = spans.length
    ? [Math.min(...spans.map(({ start }) => start)), Math.max(...spans.map(({ stop }) => stop))]
    : leadsToTable
      ? [letters.length - BEFORE, letters.length]
      : [0, AFTER];
  const cut = Math.max(first - BEFORE, 0);
  const space = cut ? letters.slice(cut, first).findIndex((letter) => /\s/.test(letter)) : -1;
  let [from, to] = [cut + space + 1, last + AFTER];
  while (cutsWord(letters, from)) from--;
  while (cutsWord(letters, to)) to++;
  const shift = from ? from - 1 : 0;
  return {
    prose: (from ? "…" : "") + letters.slice(from, to).join("") + (to < letters.length ? "…" : ""),
    spans: spans.map(({ start, stop }) => ({ start: start - shift, stop: stop - shift })),
  };
}

/** A part of a number would read as another number. */
function cutsWord(letters: string[], at: number): boolean {
  return at > 0 && /^[\w.,%-]{2}$/.test(letters.slice(at - 1, at + 1).join(""));
}

function rowsAround(rows: Excerpt["rows"]): Excerpt["rows"] {
  const hasMarks = rows.some((row) => row?.isMarked);
  const isShown = (index: number) =>
    hasMarks ? [-1, 0, 1].some((step) => rows[index + step]?.isMarked) : index < ROWS_UNMARKED;
  return rows.flatMap((row, index) => (isShown(index) ? [row] : index === 0 || isShown(index - 1) ? [null] : []));
}
