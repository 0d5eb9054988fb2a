import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Schemas } from "../../shared/api";
import { dotted } from "../../shared/format";
import { Grid } from "../../source/Grid";
import type { Box } from "../../source/geometry";
import type { Point } from "../../source/Sheet";
import { spotKey } from "../CorrectionForm";
import type { Chosen, Finding } from "./file";
import { reveal } from "./scrolling";
import { t } from "./texts";

type Parsed = Schemas["ReviewPage"];
type Block = Schemas["Block"];
type Table = Schemas["Table"];

const AT_ONCE = 200; // blocks, or rows of a table; a file without pages comes whole

interface Marking {
  finding?: Finding;
  chosen?: Chosen;
  onChoose: (chosen: Chosen) => void;
}

/** A page's blocks. A table is shown whole, with its rows from other pages. */
export function ParsedPage({ parsed: { blocks, tables }, ...marking }: Marking & { parsed: Parsed }) {
  const frame = useRef<HTMLDivElement>(null);
  const [more, setMore] = useState(0);
  const limit = AT_ONCE + more + blocks.findIndex(({ id }) => id === marking.finding?.block);
  const { finding, chosen } = marking;
  useLayoutEffect(
    () => scrollToMark(frame.current as HTMLElement),
    [blocks[0]?.id, finding?.id, chosen && spotKey(chosen)],
  );

  function shown(block: Block) {
    const table = tables.find(({ id }) => id === block.table);
    if (!table) return <TextBlock key={block.id} block={block} {...marking} />;
    const isFirstPart = blocks.find((other) => other.table === table.id) === block;
    return isFirstPart && <WholeTable key={table.id} table={table} block={block} {...marking} />;
  }

  return (
    <div ref={frame} class="blocks">
      {!blocks.length && <p class="quiet">{t.emptyPage}</p>}
      {blocks.slice(0, limit).map(shown)}
      {blocks.length > limit && (
        <button type="button" onClick={() => setMore(more + AT_ONCE)}>
          {t.more}
        </button>
      )}
    </div>
  );
}

/** To what is picked or flagged, or else to where the page starts, which may be in the middle of a table. */
function scrollToMark(frame: HTMLElement): void {
  const view = frame.parentElement as HTMLElement;
  const picked = frame.querySelector("[aria-selected=true], [aria-pressed=true]");
  if (picked) {
    reveal(picked, view);
    return;
  }
  const part = frame.querySelector<HTMLElement>(".flagged") ?? frame.querySelector<HTMLElement>("[data-goes-on-at]");
  const start = part?.querySelector(`[data-row="${part.dataset.goesOnAt}"]`) ?? part;
  const below = start ? start.getBoundingClientRect().top - frame.getBoundingClientRect().top : 0;
  view.scrollTo(0, below - view.clientHeight / 4);
}

function TextBlock({ block, finding, chosen, onChoose }: Marking & { block: Block }) {
  const isCorrected = block.origin === "corrected";
  const classes = [
    "read-text",
    `as-${block.type}`,
    block.id === finding?.block && "flagged",
    isCorrected && "corrected",
  ];
  return (
    <button
      type="button"
      class={classes.filter(Boolean).join(" ")}
      aria-pressed={chosen?.target === block.id}
      onClick={() => onChoose(ofBlock(block))}
    >
      {block.text || <span class="quiet">{block.type === "image" ? t.picture : "—"}</span>}
      {isCorrected && <span class="unseen"> ({t.isCorrected})</span>}
    </button>
  );
}

function WholeTable({ table, block, finding, chosen, onChoose }: Marking & { table: Table; block: Block }) {
  const [more, setMore] = useState(0);
  const marked = chosen?.target === table.id ? chosen : flaggedCell(table, finding);
  const onThisPage = table.fragments.find((fragment) => fragment.block === block.id);
  const limit = AT_ONCE + more + Math.max(onThisPage?.start ?? 0, marked?.row ?? 0);
  const [first, last] = [table.pages[0], table.pages.at(-1)];
  const isFlagged = table.fragments.some((fragment) => fragment.block === finding?.block);
  return (
    <div
      class={isFlagged ? "whole-table flagged" : "whole-table"}
      data-goes-on-at={onThisPage?.start ? onThisPage.start + 1 : undefined}
    >
      <p class="quiet small">
        {dotted(table.caption ?? t.table, table.unit, first && last && first < last && t.tablePages(first, last))}
      </p>
      <Grid
        label={table.caption ?? t.table}
        rows={table.rows.slice(0, limit).map((cells, index) => ({ number: index + 1, cells }))}
        headerRows={table.header_rows}
        markedRows={marked?.row ? [marked.row] : []}
        markedColumn={marked?.column}
        onPick={(cell, row, column) => onChoose(ofCell(table, cell, row, column))}
      />
      {table.rows.length > limit && (
        <button type="button" onClick={() => setMore(more + AT_ONCE)}>
          {t.moreRows(table.rows.length - limit)}
        </button>
      )}
    </div>
  );
}

function flaggedCell(table: Table, finding?: Finding): { row: number; column: number } | undefined {
  const { table: id, row, column } = finding?.values ?? {};
  return id === table.id && row ? { row: Number(row), column: Number(column) } : undefined;
}

function ofBlock({ id, text, page, bbox }: Block): Chosen {
  return { target: id, text, page, bbox };
}

function ofCell(table: Table, { text = "", page, bbox }: Schemas["Cell"], row: number, column: number): Chosen {
  return { target: table.id, row, column, text, page, bbox };
}

/** The cell or block that is printed at a point. */
export function chosenAt({ blocks, tables }: Parsed, { page, x, y }: Point): Chosen | undefined {
  const cells = tables.flatMap((table) =>
    table.rows.flatMap((row, above) => row.map((cell, left) => ofCell(table, cell, above + 1, left + 1))),
  );
  const holdsPoint = ([x0, y0, x1, y1]: Box) => x0 <= x && x <= x1 && y0 <= y && y <= y1;
  const texts = blocks.filter((block) => !block.table).map(ofBlock);
  return [...cells, ...texts].find((one) => one.page === page && one.bbox && holdsPoint(one.bbox as Box));
}
