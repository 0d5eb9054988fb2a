import { useRef } from "preact/hooks";
import { answer, api, type Schemas } from "../shared/api";
import { type Loaded, useLoad } from "../shared/loading";

export type Overview = Schemas["Overview"];
export type Marks = Schemas["Marks"];
export type Show = "pages" | "text" | "both";

/** What is marked: `at` is the last part of a url, and `mark` the rows and sentences of a hit. */
export interface Cite {
  at?: string;
  mark?: string;
}

/** Where to turn: a page, and a block or a table. */
export interface Goal {
  page?: number;
  /** How far down that page, as a fraction. */
  y?: number;
  block?: string;
  row?: number;
}

export interface Reading {
  overview: Overview;
  marks?: Marks;
}

export function citeOf(url: string): Cite {
  const { pathname, searchParams } = new URL(url);
  return { at: pathname.split("/").at(-1), mark: searchParams.get("mark") ?? undefined };
}

export function documentOf(at: string): string {
  return at.split("-")[0] as string;
}

export const cellSpot = (table: string, row: number, column: number) => `${table}r${row}c${column}`;
export const blockSpot = (block: string, text: string) => `${block}s0e${[...text].length}`;

/** A document with its marks. The last one stays until the next is whole, so the marks never meet another document. */
export function useReading(document: string, { at, mark }: Cite, release?: string): Loaded<Reading> {
  const last = useRef<Overview | null>(null);

  async function load(signal: AbortSignal): Promise<Reading> {
    const marks = at
      ? await answer(api.GET("/v1/marks/{hit}", { params: { path: { hit: at }, query: { mark, release } }, signal }))
      : undefined;
    const known = last.current;
    if (marks && known?.release === marks.release && known.document.id === marks.document.id)
      return { overview: known, marks };
    const params = {
      path: { document: marks?.document.id ?? document },
      query: { release: marks?.release ?? release },
    };
    last.current = await answer(api.GET("/v1/documents/{document}/overview", { params, signal }));
    return { overview: last.current, marks };
  }

  return useLoad(load, [document, at, mark, release], { keep: true });
}
