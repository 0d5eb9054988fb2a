import "./grid.css";
import { useState } from "preact/hooks";
import type { Schemas } from "../shared/api";
import { printed } from "./cells";
import { t } from "./texts";

type Cell = Schemas["Cell"];

/** Rows and columns count from 1, header included. */
export interface GridRow {
  number: number;
  cells: Cell[];
}

interface GridProps {
  label: string;
  /** In order, with gaps if need be. */
  rows: GridRow[];
  headerRows: number;
  markedRows?: number[];
  /** With it, only that cell of the marked rows is marked. */
  markedColumn?: number | null;
  onPick?: (cell: Cell, row: number, column: number) => void;
}

const SHORT = 8; // characters that never wrap

/** A table's cells. It is one stop for Tab, and the arrow keys move inside it. Its header sticks to what scrolls it. */
export function Grid({ label, rows, headerRows, markedRows = [], markedColumn, onPick }: GridProps) {
  const [focused, setFocused] = useState<string>();
  const head = placed(rows.filter(({ number }) => number <= headerRows));
  const body = placed(rows.filter(({ number }) => number > headerRows));
  const all = [...head, ...body].flatMap(({ cells }) => cells);
  const isMarked = ({ row, column }: Placed) => markedRows.includes(row) && (markedColumn ?? column) === column;
  const entrance = all.find(({ key }) => key === focused) ?? all.find(isMarked) ?? all[0];

  function shown(place: Placed) {
    const { cell, row, column, key } = place;
    const Tag = row <= headerRows && cell.text ? "th" : "td";
    const pick = () => onPick?.(cell, row, column);
    return (
      <Tag
        key={key}
        rowSpan={place.rowSpan}
        colSpan={cell.colspan ?? 1}
        class={classOf(cell)}
        title={cell.origin === "corrected" ? t.corrected : undefined}
        data-column={column}
        aria-selected={isMarked(place)}
        tabIndex={place === entrance ? 0 : -1}
        onFocus={() => setFocused(key)}
        onClick={() => getSelection()?.isCollapsed && pick()}
        onKeyDown={(event) => (event.key === "Enter" ? pick() : moveFocus(event))}
      >
        {printed(cell)}
        {cell.origin === "corrected" && <span class="unseen"> ({t.corrected})</span>}
      </Tag>
    );
  }

  const lines = (part: typeof head) =>
    part.map(({ number, cells }) => (
      <tr key={number} data-row={number} class={markedRows.includes(number) ? "marked" : undefined}>
        {cells.map(shown)}
      </tr>
    ));

  return (
    // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA makes a grid of a table in this way
    <table class="grid" role="grid" aria-label={label}>
      <thead>{lines(head)}</thead>
      <tbody>{lines(body)}</tbody>
    </table>
  );
}

interface Placed {
  key: string;
  cell: Cell;
  row: number;
  column: number;
  rowSpan: number;
}

/** Without the cells that another one spans, and with each span cut to the rows that are shown. */
function placed(rows: GridRow[]): { number: number; cells: Placed[] }[] {
  const covered = new Set<string>();
  return rows.map(({ number: row, cells }, index) => ({
    number: row,
    cells: cells.flatMap((cell, offset) => {
      const [column, reach] = [offset + 1, cell.rowspan ?? 1];
      const key = `${row},${column}`;
      if (covered.has(key)) return [];
      const spanned = rows.slice(index, index + reach).filter(({ number }) => number < row + reach);
      for (const { number } of spanned) {
        for (let across = 0; across < (cell.colspan ?? 1); across++) covered.add(`${number},${column + across}`);
      }
      return [{ key, cell, row, column, rowSpan: spanned.length }];
    }),
  }));
}

function classOf({ text = "", value, origin }: Cell): string {
  const isFigure = typeof value === "number" || !text;
  const shape = isFigure && text.length < 3 * SHORT ? "number" : text.length <= SHORT ? "short" : "words";
  return origin === "corrected" ? `${shape} corrected` : shape;
}

function moveFocus(event: KeyboardEvent): void {
  const cell = event.currentTarget as HTMLTableCellElement;
  const row = cell.parentElement as HTMLTableRowElement;
  const inRow = (step: number) => {
    const cells = [...(row.closest("table")?.rows[row.rowIndex + step]?.cells ?? [])];
    return cells.findLast((other) => Number(other.dataset.column) <= Number(cell.dataset.column)) ?? cells[0];
  };
  const targets: Record<string, Element | null | undefined> = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: inRow(-1),
    ArrowDown: inRow(1),
    Home: row.firstElementChild,
    End: row.lastElementChild,
  };
  const target = targets[event.key];
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
}
