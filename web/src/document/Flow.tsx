import { Fragment } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { fileUrl } from "../shared/address";
import type { Schemas } from "../shared/api";
import { place } from "../shared/format";
import { Failure, Spinner } from "../shared/Notice";
import { Stressed } from "../shared/Stressed";
import { Grid } from "../source/Grid";
import { useSought } from "../source/sought";
import { useFlowParts } from "./flowParts";
import { blockSpot, cellSpot, type Goal, type Marks, type Overview } from "./reading";
import { TableDownloads } from "./TableDownloads";
import { t } from "./texts";

type Block = Schemas["FlowBlock"] & { key: string; pages: number[] };

interface FlowProps {
  overview: Overview;
  marks?: Marks;
  goal?: Goal;
  /** The printed page that is being read, which the text follows. */
  beside?: number;
  /** Where it stands alone: told the printed page of the text that is being read. */
  onPage?: (page: number) => void;
  sought?: string;
  onPick: (spot: string) => void;
}

/** The parsed text, to be read like a page: headings, paragraphs, pictures and whole tables. */
export function Flow({ overview, marks, goal, beside, onPage, sought, onPick }: FlowProps) {
  const view = useRef<HTMLDivElement>(null);
  const { parts, error, reach, extend } = useFlowParts(view, overview);
  const blocks = useMemo(() => withTablesJoined(parts.flatMap((part) => part.blocks)), [parts]);
  const marked = marks && goalOf(marks);
  const first = goal && (goal.block || goal.page !== marks?.page) ? goal : marked;
  useSought(view, sought, blocks);

  useEffect(() => reach(first ?? {}), [goal]);
  useEffect(() => void (marked && (parts.length || first === marked) && reach(marked)), [marks?.url]);
  useEffect(() => void (beside && reach(marked && beside === marks?.page ? marked : { page: beside })), [beside]);

  function onScroll() {
    extend();
    const page = onPage && pageInView(view.current as HTMLElement, marks);
    if (page) onPage(page);
  }

  return (
    <div ref={view} class="flow" role="group" aria-label={t.parsedText} tabIndex={0} onScroll={onScroll}>
      {blocks.map((block, index) => (
        <Fragment key={block.key}>
          {partName(block) !== partName(blocks[index - 1]) && <p class="part-name">{partName(block)}</p>}
          {block.table ? (
            <TableBlock block={block} table={block.table} overview={overview} marks={marks} onPick={onPick} />
          ) : (
            <TextBlock block={block} overview={overview} marks={marks} onPick={onPick} />
          )}
        </Fragment>
      ))}
      {!parts.length && !error && <Spinner />}
      <Failure error={error} retry={parts.length ? extend : () => reach(first ?? {})} />
    </div>
  );
}

const SLIVER = 24; // pixels of a block at the top, which do not count as its being read

/** That of the marked place while it is in sight, and else that of the first block. */
function pageInView(view: HTMLElement, marks?: Marks): number | undefined {
  const frame = view.getBoundingClientRect();
  const isSeen = (element: Element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > frame.top + SLIVER && top < frame.bottom;
  };
  if (marks?.page && [...view.querySelectorAll("mark, tr.marked")].some(isSeen)) return marks.page;
  const first = [...view.querySelectorAll<HTMLElement>("[data-pages]")].find(isSeen);
  return Number.parseInt(first?.dataset.pages ?? "", 10) || undefined;
}

function goalOf({ table, rows, words, page }: Marks): Goal {
  if (table && rows?.length) return { block: table.id, row: rows[0] };
  return { block: words?.[0]?.block ?? table?.id, page: page ?? undefined };
}

/** Its page, slide or sheet. */
function partName(block?: Block): string {
  return block
    ? place({ page: block.page, locator: { slide: block.locator?.slide, sheet: block.locator?.sheet } })
    : "";
}

/** A table that runs over pages or parts is one block. Its key stays when earlier rows are loaded. */
function withTablesJoined(given: Schemas["FlowBlock"][]): Block[] {
  const blocks: Block[] = [];
  for (const block of given) {
    const [last, pages] = [blocks.at(-1), block.page ? [block.page] : []];
    if (block.table && last?.table?.id === block.table.id) {
      const body = block.table.rows.filter(({ number }) => number > (block.table?.header_rows ?? 0));
      last.table = { ...last.table, rows: [...last.table.rows, ...body] };
      last.pages.push(...pages);
    } else {
      const isFirstOfTable = block.table && !blocks.some(({ table }) => table?.id === block.table?.id);
      blocks.push({ ...block, pages, key: isFirstOfTable ? (block.table?.id as string) : block.id });
    }
  }
  return blocks;
}

type BlockProps = Pick<FlowProps, "overview" | "marks" | "onPick"> & { block: Block };

function TableBlock({ block, table, overview, marks, onPick }: BlockProps & { table: Schemas["Rows"] }) {
  const own = marks?.table?.id === table.id ? marks : undefined;
  const grid = useMemo(
    () => (
      <Grid
        label={table.caption ?? t.untitled}
        rows={table.rows}
        headerRows={table.header_rows}
        markedRows={own?.rows}
        markedColumn={own?.column}
        onPick={(_, row, column) => onPick(cellSpot(table.id, row, column))}
      />
    ),
    [table, own],
  );
  return (
    <figure class="table" data-block={table.id} data-pages={block.pages.join(" ")}>
      <figcaption class="row small">
        <span class="quiet">{[table.unit, t.rows(table.row_count)].filter(Boolean).join(" · ")}</span>
        <TableDownloads overview={overview} table={table.id} />
      </figcaption>
      {grid}
    </figure>
  );
}

function TextBlock({ block, overview, marks, onPick }: BlockProps) {
  const { id, type, text, level, origin } = block;
  const spans = marks?.words?.filter((words) => words.block === id) ?? [];
  const pick = () => onPick(blockSpot(id, text));
  const picture = fileUrl(["documents", overview.document.id, "figures", id], { release: overview.release });
  const Tag = type === "heading" ? "h2" : type === "code" || type === "formula" ? "pre" : "p";
  return (
    // biome-ignore lint/a11y: the button inside does the same for the keyboard
    <div
      class={`block ${type} ${origin}`}
      data-block={id}
      data-pages={block.page}
      data-level={level}
      onClick={() => getSelection()?.isCollapsed && pick()}
    >
      {block.has_picture && <img src={picture} alt={t.picture} loading="lazy" />}
      {text && (
        <Tag>
          <Stressed text={text} spans={spans} />
        </Tag>
      )}
      {origin === "corrected" && <span class="unseen">({t.origins.corrected})</span>}
      <button
        type="button"
        class="pick"
        aria-label={t.pickBlock}
        onClick={(event) => {
          event.stopPropagation();
          pick();
        }}
      >
        ¶
      </button>
    </div>
  );
}
