import { answer, api, type Schemas } from "../shared/api";
import { useLoad } from "../shared/loading";
import { printed } from "../source/cells";
import type { Excerpt } from "./excerpt";

/** A hit's text has a nil as an empty cell. Where it has any, its table is asked which of them print a dash. */
export function useNils(hit: Schemas["Hit"], excerpt: Excerpt): Excerpt {
  const isBand = (cells: string[]) => /[:：]$/.test(cells[0] ?? "");
  const hasGaps = excerpt.rows.some((row) => row?.cells.includes("") && !isBand(row.cells));
  const load = (signal: AbortSignal) =>
    answer(api.GET("/v1/marks/{hit}", { params: { path: { hit: hit.id } }, signal }));
  const table = useLoad(hasGaps ? load : null, [hit.id]).data?.table;
  const body = table?.rows.filter(({ number }) => number > table.header_rows);
  if (body?.length !== excerpt.rows.length) return excerpt;
  const rows = excerpt.rows.map((row, index) => {
    const cells = body[index]?.cells ?? [];
    return row && { ...row, cells: row.cells.map((text, column) => text || printed(cells[column] ?? {})) };
  });
  return { ...excerpt, rows };
}
